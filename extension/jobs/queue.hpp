#pragma once

#include "extension/jobs/locks.hpp"

// A worker's statements on the queue. All are on the C++ side, inside a transaction.
namespace pg_ged {

struct ClaimedJob {
  Claim claim{};
  Oid submitter = InvalidOid;
  Oid target = InvalidOid;  // none if the result is a model
  std::string model_name;
  std::string settings;
};

struct Checkpoint {
  int64_t position;
  double progress;
};

struct JobError {
  int sqlstate = 0;
  std::string message;
  std::string hint;
};

// A job that was queued before the server started waits to be resumed.
inline constexpr std::string_view kIsRunnable = "(state = 'queued' AND queued_at >= pg_postmaster_start_time())";

bool has_job_queue();
bool has_runnable_job();
std::optional<ClaimedJob> claim_next_job();

// Each of these three gives nothing if the claim has been lost: the job was cancelled or dropped.
// This one waits for a cancellation that has not committed yet.
std::optional<Checkpoint> checkpoint_of(Claim claim);
// `status` is the engine's JSON.
bool record_status(Claim claim, std::string_view status, int64_t rows, double writing_seconds);
bool record_end(Claim claim);

void record_cpu_reason(Claim claim, std::string_view reason);
void record_failure(Claim claim, const JobError& error);

// Puts the job back in the queue, whatever its state, and starts a worker at commit.
void requeue(int64_t job);
void requeue_interrupted_jobs();
void drop_frozen_rows(int64_t job);

}  // namespace pg_ged
