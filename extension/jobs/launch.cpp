#include "extension/jobs/launch.hpp"

#include "extension/jobs/locks.hpp"
#include "extension/server/background_worker.hpp"
#include "extension/server/settings.hpp"

namespace pg_ged {
namespace {

constexpr int kRetryMilliseconds = 1000;

int workers_due = 0;
TimestampTz last_start = 0;

// False if no slot is free. A worker that restarted would go on failing after its database was dropped.
bool start_worker(Oid database, bool resumes) {
  BackgroundWorker worker = describe_worker("pg_ged worker", "pg_ged_worker_main");
  worker.bgw_flags |= BGWORKER_BACKEND_DATABASE_CONNECTION;
  worker.bgw_main_arg = ObjectIdGetDatum(database);
  worker.bgw_extra[0] = resumes ? kResumeInterrupted : 0;
  last_start = GetCurrentTimestamp();
  return RegisterDynamicBackgroundWorker(&worker, nullptr);
}

// At XACT_EVENT_COMMIT the job is already visible.
void start_due_workers(XactEvent event, void* /*argument*/) {
  if (event != XACT_EVENT_COMMIT && event != XACT_EVENT_ABORT && event != XACT_EVENT_PREPARE) return;
  const int due = std::exchange(workers_due, 0);
  for (int i = 0; event == XACT_EVENT_COMMIT && i < due; ++i) start_worker(MyDatabaseId, false);
}

List* connectable_databases() {
  List* databases = NIL;
  MemoryContext lasting = CurrentMemoryContext;
  StartTransactionCommand();
  Relation catalog = table_open(DatabaseRelationId, AccessShareLock);
  SysScanDesc scan = systable_beginscan(catalog, InvalidOid, false, nullptr, 0, nullptr);
  MemoryContextSwitchTo(lasting);
  while (HeapTuple row = systable_getnext(scan)) {
    const auto* database = reinterpret_cast<Form_pg_database>(GETSTRUCT(row));
    if (database->datallowconn && !database->datistemplate) databases = lappend_oid(databases, database->oid);
  }
  systable_endscan(scan);
  table_close(catalog, AccessShareLock);
  CommitTransactionCommand();
  return databases;
}

}  // namespace

void start_worker_at_commit() {
  static bool is_registered = false;
  if (!is_registered) RegisterXactCallback(start_due_workers, nullptr);
  is_registered = true;
  workers_due = std::min(workers_due + 1, max_jobs);
}

void nudge_queue() {
  if (TimestampDifferenceExceeds(last_start, GetCurrentTimestamp(), kRetryMilliseconds) && !RecoveryInProgress() &&
      has_free_job_slot()) {
    start_worker(MyDatabaseId, false);
  }
}

void register_launcher() {
  BackgroundWorker launcher = describe_worker("pg_ged launcher", "pg_ged_launcher_main");
  launcher.bgw_flags |= BGWORKER_BACKEND_DATABASE_CONNECTION;
  launcher.bgw_restart_time = 5;
  RegisterBackgroundWorker(&launcher);
}

}  // namespace pg_ged

// Sends a worker to each database, and then only sleeps: the server restarts it after a crash only if it is still
// there.
extern "C" PGDLLEXPORT void pg_ged_launcher_main(Datum /*argument*/) {
  using namespace pg_ged;
  pqsignal(SIGTERM, die);
  BackgroundWorkerUnblockSignals();
  BackgroundWorkerInitializeConnection(nullptr, nullptr, 0);
  List* databases = connectable_databases();
  while (true) {
    while (databases != NIL && start_worker(linitial_oid(databases), true))
      databases = list_delete_first(databases);
    sleep_on_latch(databases == NIL ? 3600 * 1000 : kRetryMilliseconds);
  }
}
