#pragma once

#include "extension/server/headers.hpp"

// Locks that show which workers are alive: they go with their process, however it ends. All server side.
namespace pg_ged {

// Marks one run of a job. A resumed job gets another claim, so its former worker can no longer write.
struct Claim {
  int64_t job;
  int64_t token;
};

// A database has ged.max_jobs slots, and a worker needs one to run a job.
bool acquire_job_slot();
bool has_free_job_slot();

// For a worker that has a slot.
void lock_claim(Claim claim);
bool is_held(Claim claim);

// Gives up the slot and the claim.
void release_job_locks();

}  // namespace pg_ged
