#pragma once

#include "protocol/task.hpp"

// C++ side. The two ways to run a task. Both return its result, or throw its Error.
namespace pg_ged {

// False if this build lacks the task's module.
bool is_installed(ged::TaskName task);

// In this session's pg_ged_tasks, which a cancellation kills. If the task crashes, or needs more than 1 GB or
// `most_seconds` of processor time (0: no limit), the error is that `subject` is past a limit.
std::string run_isolated(ged::TaskName task, std::string_view request, const std::string& subject,
                         int most_seconds = 0);

// Loads the task's module into this process. Only for requests that are known to be quick and harmless.
ged::Task& load_task(ged::TaskName task);
std::string run_here(ged::Task& task, std::string_view request);

}  // namespace pg_ged
