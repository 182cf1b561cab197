// The background worker: it runs the queued jobs of one database, one after another, and ends when there are none.

#include "extension/jobs/launch.hpp"
#include "extension/jobs/relay.hpp"
#include "extension/jobs/submitter.hpp"
#include "extension/jobs/transaction.hpp"

namespace pg_ged {
namespace {

// In a row, without progress.
constexpr int kMostEngineStarts = 3;

// Runs the body; after a failure, aborts and says what it was.
template <class Body>
std::optional<JobError> failure_of(Body body) {
  MemoryContext outer = CurrentMemoryContext;
  const ErrorData* error = attempt(body).error;
  if (error == nullptr) return std::nullopt;
  JobError failure{error->sqlerrcode, error->message == nullptr ? "" : error->message,
                   error->hint == nullptr ? "" : error->hint};
  call_server(AbortOutOfAnyTransaction);
  MemoryContextSwitchTo(outer);
  return failure;
}

void run_job(const ClaimedJob& job) {
  int64_t last_done = -1;
  for (int starts = 1;; ++starts) {
    const std::optional<JobError> error = failure_of([&] {
      const std::optional<Checkpoint> checkpoint = in_transaction([&] {
        const std::optional<Checkpoint> found = checkpoint_of(job.claim);
        if (found) become_submitter(job);
        return found;
      });
      if (!checkpoint) return;
      const int64_t done = checkpoint->position - checkpoint->hard_pairs;
      if (std::exchange(last_done, done) != done) starts = 1;
      relay_job(job, *checkpoint, starts == kMostEngineStarts);
    });
    if (!error) return;
    // After ged_cancel's signal, the next round finds out whether the cancellation has committed.
    const bool may_pass = error->sqlstate == kEngineDied || error->sqlstate == ERRCODE_QUERY_CANCELED;
    if (may_pass && starts < kMostEngineStarts) continue;
    in_transaction([&] {
      record_failure(job.claim, *error);
      return true;
    });
    return;
  }
}

// What one role's triggers left in the session must not meet the next role's.
void forget_job() {
  in_transaction([] {
    call_server([] {
      lock_role(false);
      DiscardStmt everything{T_DiscardStmt, DISCARD_ALL};
      DiscardCommand(&everything, true);
    });
    return true;
  });
}

// False if there is nothing more for this worker to do.
bool serve_one_job() {
  if (std::exchange(ConfigReloadPending, 0) != 0) call_server([] { ProcessConfigFile(PGC_SIGHUP); });
  // Here and not after the job, where a late cancellation could skip it.
  forget_job();
  bool has_slot = false;
  const std::optional<ClaimedJob> job = in_transaction([&] {
    has_slot = has_job_queue() && call_server(acquire_job_slot);
    return has_slot ? claim_next_job() : std::nullopt;
  });
  if (job) run_job(*job);
  call_server(release_job_locks);
  // A job that came just now may have sent its own worker away for want of this slot.
  return job || (has_slot && in_transaction(has_runnable_job));
}

void serve_queue(bool resumes) {
  if (resumes) {
    in_transaction([] {
      if (has_job_queue()) requeue_interrupted_jobs();
      return true;
    });
  }
  for (bool goes_on = true; goes_on;) {
    const std::optional<JobError> error = failure_of([&] { goes_on = serve_one_job(); });
    if (!error) continue;
    call_server([&] {
      release_job_locks();
      // A signal from ged_cancel can arrive after its job has ended.
      if (error->sqlstate == ERRCODE_QUERY_CANCELED) return;
      ereport(ERROR, errcode(error->sqlstate), errmsg_internal("%s", error->message.c_str()));
    });
  }
}

}  // namespace
}  // namespace pg_ged

extern "C" PGDLLEXPORT void pg_ged_worker_main(Datum database) {
  using namespace pg_ged;
  pqsignal(SIGTERM, die);
  pqsignal(SIGHUP, SignalHandlerForConfigReload);
  BackgroundWorkerUnblockSignals();
  BackgroundWorkerInitializeConnectionByOid(DatumGetObjectId(database), InvalidOid, 0);
  override_setting("default_transaction_isolation", "read committed");
  override_setting("default_transaction_read_only", "off");
  override_setting("lock_timeout", "0");
  if (kHasTransactionTimeout) override_setting("transaction_timeout", "0");
  guarded([] { serve_queue(MyBgworkerEntry->bgw_extra[0] == kResumeInterrupted); });
}
