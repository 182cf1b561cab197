#pragma once

#include "extension/server/headers.hpp"

// Starting background workers. All server side.
namespace pg_ged {

// A worker's bgw_extra starts with this if it is to resume the jobs that a restart interrupted.
inline constexpr char kResumeInterrupted = 'r';

// Starts a worker for this database if the transaction commits, since registration cannot be rolled back. While no
// slot is free, this process keeps trying.
void start_worker_at_commit();

// For a job that is seen waiting: the process that was to start its worker may have been terminated.
void nudge_queue();

// While the library is being preloaded.
void register_launcher();

}  // namespace pg_ged
