#pragma once

#include "extension/jobs/queue.hpp"

namespace pg_ged {

// C++ side, outside a transaction. Runs an engine from the checkpoint on, serves it the frozen rows, and commits
// what it sends, until the job is done or the claim is lost. If the engine dies, the error has this SQLSTATE.
inline constexpr int kEngineDied = ERRCODE_EXTERNAL_ROUTINE_EXCEPTION;
void relay_job(const ClaimedJob& job, Checkpoint checkpoint, bool is_last_start);

}  // namespace pg_ged
