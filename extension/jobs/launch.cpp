#include "extension/jobs/launch.hpp"

#include <sys/socket.h>

#include "extension/jobs/locks.hpp"
#include "extension/server/background_worker.hpp"
#include "extension/server/settings.hpp"

extern "C" {
#include "storage/ipc.h"
#include "storage/procsignal.h"
#include "storage/sinval.h"
#include "utils/timeout.h"
}

namespace pg_ged {
namespace {

constexpr int kRetryMilliseconds = 200;

int workers_wanted = 0;  // if this transaction commits
int workers_due = 0;     // for committed jobs, as soon as a slot is free
TimestampTz last_start = 0;
TimeoutId retry_timer = MAX_TIMEOUTS;

// False if no slot is free. A worker that restarted would go on failing after its database was dropped.
bool start_worker(Oid database, bool resumes) {
  BackgroundWorker worker = describe_worker("pg_ged worker", "pg_ged_worker_main");
  worker.bgw_flags |= BGWORKER_BACKEND_DATABASE_CONNECTION;
  worker.bgw_main_arg = ObjectIdGetDatum(database);
  worker.bgw_extra[0] = resumes ? kResumeInterrupted : 0;
  last_start = GetCurrentTimestamp();
  return RegisterDynamicBackgroundWorker(&worker, nullptr);
}

bool start_due_workers() {
  while (workers_due > 0 && start_worker(MyDatabaseId, false)) --workers_due;
  return workers_due == 0;
}

// At XACT_EVENT_COMMIT the job is already visible.
void after_transaction(XactEvent event, void* /*argument*/) {
  if (event != XACT_EVENT_COMMIT && event != XACT_EVENT_ABORT && event != XACT_EVENT_PREPARE) return;
  const int wanted = std::exchange(workers_wanted, 0);
  if (event == XACT_EVENT_COMMIT) workers_due = std::min(workers_due + wanted, max_jobs);
  if (!start_due_workers()) enable_timeout_after(retry_timer, kRetryMilliseconds);
}

// No other process is sure to have this library loaded, so one that owes a worker outlives its client, unless it is
// terminated. A background worker must not: it would wait for its own slot.
void stay_until_workers_start(int exit_code, Datum /*argument*/) {
  if (workers_due == 0 || exit_code != 0 || MyProcPort == nullptr) return;
  // An exiting process takes no interrupts.
  pqsignal(SIGTERM, SignalHandlerForShutdownRequest);
  // Some clients wait for the connection to close.
  shutdown(client_socket(), SHUT_RDWR);
  AbortOutOfAnyTransaction();
  LockReleaseAll(USER_LOCKMETHOD, true);
  pgstat_report_activity(STATE_RUNNING, "pg_ged waits for a worker slot");
  // One process stays for all of a database's jobs. Whoever holds the lock tries again after letting go of it.
  LOCKTAG staying;
  SET_LOCKTAG_OBJECT(staying, MyDatabaseId, ExtensionRelationId, InvalidOid, 0);
  if (workers_due > 0) workers_due = max_jobs;
  while (ShutdownRequestPending == 0 && !start_due_workers() &&
         LockAcquire(&staying, ExclusiveLock, true, true) != LOCKACQUIRE_NOT_AVAIL) {
    sleep_on_latch(kRetryMilliseconds);
    // DROP DATABASE waits for every process to do this.
    ProcessProcSignalBarrier();
    LockRelease(&staying, ExclusiveLock, true);
  }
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
  if (retry_timer == MAX_TIMEOUTS) {
    // A timer's handler cannot register a worker. This one makes an idle session run an empty transaction.
    retry_timer = RegisterTimeout(USER_TIMEOUT, HandleCatchupInterrupt);
    RegisterXactCallback(after_transaction, nullptr);
    before_shmem_exit(stay_until_workers_start, 0);
  }
  ++workers_wanted;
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
