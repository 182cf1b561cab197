#pragma once

#include "extension/server/headers.hpp"

namespace pg_ged {

// A worker that runs a function of this library once, with access to shared memory.
inline BackgroundWorker describe_worker(const char* name, const char* function) {
  BackgroundWorker worker{};
  strlcpy(worker.bgw_name, name, sizeof worker.bgw_name);
  strlcpy(worker.bgw_type, name, sizeof worker.bgw_type);
  strlcpy(worker.bgw_library_name, "pg_ged", sizeof worker.bgw_library_name);
  strlcpy(worker.bgw_function_name, function, sizeof worker.bgw_function_name);
  worker.bgw_flags = BGWORKER_SHMEM_ACCESS;
  worker.bgw_start_time = BgWorkerStart_RecoveryFinished;
  worker.bgw_restart_time = BGW_NEVER_RESTART;
  return worker;
}

}  // namespace pg_ged
