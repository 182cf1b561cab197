#pragma once

#include <string_view>

#include "extension/jobs/queue.hpp"

// A job whose target may have been there before holds its rows back beside its input, and moves them there when it
// is done. So the target changes at once or not at all. All of it is on the C++ side, in a worker's transaction.
namespace pg_ged {

// The rows are in COPY's text format. Returns how many there are.
int64_t hold_rows(int64_t job, std::string_view rows);
void release_rows(const ClaimedJob& job, bool replaces, bool has_two_ids);

}  // namespace pg_ged
