#pragma once

#include "extension/jobs/queue.hpp"

// A worker writes as its job's submitter would have. All of it is on the C++ side.
namespace pg_ged {

// In the submitter's session. Stores the settings that casts, defaults, triggers and policies commonly read.
void record_session_settings(int64_t job);

// In the worker, until the session is discarded. Raises if the submitter may no longer run such jobs.
void become_submitter(const ClaimedJob& job);

// Server side. Also makes it the value that RESET returns to.
void override_setting(const char* name, const char* value);

}  // namespace pg_ged
