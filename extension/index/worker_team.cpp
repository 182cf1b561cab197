#include "extension/index/worker_team.hpp"

#include "core/kernels/kernels.hpp"
#include "extension/server/background_worker.hpp"

namespace pg_ged {
namespace {

constexpr int kSlotsPerProcess = 12;
constexpr size_t kLeastKeyCapacity = 8192;

constexpr int kMostScanWorkers = 256;
// A seat whose worker never starts is free again after this long.
constexpr int kStartMilliseconds = 2000;

// Scan workers get half of the server's slots, and of its parallel workers, so that jobs and other queries get
// some.
WorkerSeat* free_seat() {
  static WorkerSeat* seats = nullptr;
  if (seats == nullptr) {
    bool exists = false;
    LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
    seats = static_cast<WorkerSeat*>(
        ShmemInitStruct("pg_ged scan workers", kMostScanWorkers * sizeof(WorkerSeat), &exists));
    if (!exists) std::uninitialized_value_construct_n(seats, kMostScanWorkers);
    LWLockRelease(AddinShmemInitLock);
  }
  const std::span usable(seats,
                         std::min({max_worker_processes / 2, (max_parallel_workers + 1) / 2, kMostScanWorkers}));
  const auto found = std::ranges::find_if(usable, [now = GetCurrentTimestamp()](auto& seat) { return seat < now; });
  return found == usable.end() ? nullptr : &*found;
}

}  // namespace

int WorkerTeam::most_workers() {
  return IsUnderPostmaster
             ? std::min({max_parallel_workers_per_gather, max_parallel_workers, BatchRing::kMostWorkers})
             : 0;
}

WorkerTeam* WorkerTeam::make(size_t key_bytes, int slot_count) {
  const size_t key_capacity = std::max(kLeastKeyCapacity, key_bytes + key_bytes / 4);
  dsm_segment* segment = dsm_create(BatchRing::bytes_for(slot_count, key_capacity), DSM_CREATE_NULL_IF_MAXSEGMENTS);
  if (segment == nullptr) return nullptr;
  auto* ring = new (dsm_segment_address(segment))
      BatchRing{.scan_latch = &MyProc->procLatch, .slot_count = slot_count, .key_capacity = key_capacity};
  ConditionVariableInit(&ring->has_news);
  std::ranges::uninitialized_default_construct(ring->slots());
  auto* team = new (MemoryContextAlloc(TopMemoryContext, sizeof(WorkerTeam))) WorkerTeam();
  team->handle_ = dsm_segment_handle(segment);
  team->segment_ = segment;
  return team;
}

// False if the memory is gone or does not fit, or if a worker has yet to let go of the last scan's batch.
bool WorkerTeam::reattach(size_t key_bytes, int slot_count) {
  if (running_count() == 0 || (segment_ = dsm_attach(handle_)) == nullptr) return false;
  BatchRing& shared = ring();
  if (shared.magic == BatchRing::kMagic && shared.scan_latch == &MyProc->procLatch &&
      shared.slot_count == slot_count && shared.key_capacity >= key_bytes &&
      std::ranges::none_of(shared.slots(), [](const auto& slot) { return slot.state >= 0; }))
    return true;
  dsm_detach(segment_);
  return false;
}

void WorkerTeam::free() {
  for (BackgroundWorkerHandle* worker : workers_) {
    if (worker != nullptr) pfree(worker);
  }
  pfree(this);
}

WorkerTeam* WorkerTeam::engage(std::string_view keys, int most_workers) {
  const int slot_count = kSlotsPerProcess * (1 + most_workers);
  WorkerTeam* team = std::exchange(left_over, nullptr);
  if (team != nullptr && !team->reattach(keys.size(), slot_count)) std::exchange(team, nullptr)->free();
  if (team == nullptr && free_seat() != nullptr) team = make(keys.size(), slot_count);
  if (team == nullptr) return nullptr;
  on_dsm_detach(team->segment_, on_detach, PointerGetDatum(team));
  engaged = true;

  BatchRing& ring = team->ring();
  ++ring.scans;
  ring.key_bytes = keys.copy(ring.keys(), keys.size());
  ring.instruction_set = static_cast<int>(ged::active_instruction_set());
  for (auto& flag : ring.must_abandon) flag = 0;
  return team;
}

void WorkerTeam::on_detach(dsm_segment* /*segment*/, Datum team) {
  auto* released = reinterpret_cast<WorkerTeam*>(DatumGetPointer(team));
  engaged = false;
  released->ring().change_states(BatchRing::kPosted, BatchRing::kIdle);
  for (auto& flag : released->ring().must_abandon) flag = 1;
  if (WorkerTeam* older = std::exchange(left_over, released)) older->free();
}

bool WorkerTeam::is_running(int worker) const {
  pid_t pid = 0;
  return workers_[worker] != nullptr && GetBackgroundWorkerPid(workers_[worker], &pid) != BGWH_STOPPED;
}

int WorkerTeam::running_count() const {
  int count = 0;
  for (int worker = 0; worker < BatchRing::kMostWorkers; ++worker) count += static_cast<int>(is_running(worker));
  return count;
}

void WorkerTeam::recruit(int most_workers) {
  int number = 0;
  while (number < most_workers && is_running(number)) ++number;
  WorkerSeat* seat = number == most_workers ? nullptr : free_seat();
  if (seat == nullptr) return;
  const TimestampTz now = GetCurrentTimestamp();
  TimestampTz until = *seat;
  if (until >= now || !seat->compare_exchange_strong(until, TimestampTzPlusMilliseconds(now, kStartMilliseconds)))
    return;
  ring().change_states(number, BatchRing::kPosted);
  ring().must_abandon[number] = 0;

  BackgroundWorker worker = describe_worker("pg_ged scan worker", "pg_ged_scan_worker_main");
  snprintf(worker.bgw_name, sizeof worker.bgw_name, "pg_ged scan worker for PID %d", MyProcPid);
  worker.bgw_flags |= BGWORKER_CLASS_PARALLEL;
  worker.bgw_start_time = BgWorkerStart_ConsistentState;
  worker.bgw_main_arg = UInt32GetDatum(handle_);
  const WorkerPlace place{number, seat};
  memcpy(worker.bgw_extra, &place, sizeof place);
  if (workers_[number] != nullptr) pfree(std::exchange(workers_[number], nullptr));
  MemoryContext outer = MemoryContextSwitchTo(TopMemoryContext);
  if (!RegisterDynamicBackgroundWorker(&worker, &workers_[number])) *seat = 0;
  MemoryContextSwitchTo(outer);
}

}  // namespace pg_ged
