#pragma once

#include <functional>
#include <optional>
#include <string>

namespace pg_ged {

// C++ side. Runs library code that never polls for interrupts in a child process, which can be killed,
// and whose memory is limited. Returns what `work` returned, or nothing if the child died first.
std::optional<std::string> run_in_child_process(const std::function<std::string()>& work);

}  // namespace pg_ged
