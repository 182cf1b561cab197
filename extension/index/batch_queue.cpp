#include "extension/index/batch_queue.hpp"

#include "core/simd/kernels.hpp"
#include "extension/index/stats.hpp"
#include "extension/server/background_worker.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {
namespace {

// A worker costs about this much to start. Each further one waits until the scan has run twice as long, so starting
// them never costs more than the scan itself.
constexpr std::chrono::milliseconds kTimeBeforeWorkers{2};
constexpr std::chrono::milliseconds kMostTimeBetweenWorkers{50};
constexpr int kSlotsPerProcess = 12;
// How long the scan waits for a batch before it asks whether the worker is still there.
constexpr long kPatienceMilliseconds = 20;

int most_scan_workers() {
  return std::min({max_parallel_workers_per_gather, max_parallel_workers, BatchRing::kMostWorkers});
}

}  // namespace

void BatchQueue::dismiss(dsm_segment* /*segment*/, Datum workers) {
  auto* dismissed = reinterpret_cast<Workers*>(DatumGetPointer(workers));
  for (auto& flag : dismissed->ring->must_stop) flag = 1;
  ConditionVariableBroadcast(&dismissed->ring->has_news);
  for (BackgroundWorkerHandle* handle : dismissed->handles) {
    if (handle != nullptr) pfree(handle);
  }
  pfree(dismissed);
}

void BatchQueue::reset() {
  if (workers_ != nullptr) dsm_detach(std::exchange(workers_, nullptr)->segment);
  posted_ = collected_ = 0;
  started_ = Clock::now();
  next_recruiting_ = kTimeBeforeWorkers;
}

void BatchQueue::share_memory(int most_workers) {
  const std::string keys = keys_.serialized();
  const int slot_count = kSlotsPerProcess * (1 + most_workers);
  call_server([&] {
    dsm_segment* segment =
        dsm_create(BatchRing::bytes_for(slot_count, keys.size()), DSM_CREATE_NULL_IF_MAXSEGMENTS);
    if (segment == nullptr) return;
    auto* ring = new (dsm_segment_address(segment))
        BatchRing{.slot_count = slot_count,
                  .key_bytes = keys.size(),
                  .instruction_set = static_cast<int>(ged::active_instruction_set()),
                  .scan_latch = &MyProc->procLatch,
                  .oldest = collected_};
    ConditionVariableInit(&ring->has_news);
    for (int turn = 0; turn < slot_count; ++turn) new (&ring->slot_at(turn)) BatchRing::Slot;
    keys.copy(ring->keys(), keys.size());
    auto* workers = new (MemoryContextAlloc(TopMemoryContext, sizeof(Workers))) Workers{{}, ring, segment};
    on_dsm_detach(segment, dismiss, PointerGetDatum(workers));
    workers_ = workers;
  });
}

bool BatchQueue::is_running(int worker) const {
  BackgroundWorkerHandle* handle = workers_->handles[worker];
  pid_t pid = 0;
  return handle != nullptr && call_server([&] { return GetBackgroundWorkerPid(handle, &pid); }) != BGWH_STOPPED;
}

// Starts one worker, if one is missing and the server has room for it.
void BatchQueue::recruit() {
  const int most_workers = IsUnderPostmaster ? most_scan_workers() : 0;
  if (most_workers > 0 && workers_ == nullptr) share_memory(most_workers);
  if (workers_ == nullptr) return;
  int number = 0;
  while (number < most_workers && is_running(number)) ++number;
  if (number == most_workers) return;

  BatchRing& ring = *workers_->ring;
  for (int turn = 0; turn < ring.slot_count; ++turn) {
    int lost = number;
    ring.slot_at(turn).state.compare_exchange_strong(lost, BatchRing::kPosted);
  }
  ring.must_stop[number] = 0;
  call_server([&] {
    BackgroundWorker worker = describe_worker("pg_ged scan worker", "pg_ged_scan_worker_main");
    snprintf(worker.bgw_name, sizeof worker.bgw_name, "pg_ged scan worker for PID %d", MyProcPid);
    worker.bgw_flags |= BGWORKER_CLASS_PARALLEL;
    worker.bgw_start_time = BgWorkerStart_ConsistentState;
    worker.bgw_main_arg = UInt32GetDatum(dsm_segment_handle(workers_->segment));
    worker.bgw_extra[0] = static_cast<char>(number);
    BackgroundWorkerHandle*& handle = workers_->handles[number];
    if (handle != nullptr) pfree(std::exchange(handle, nullptr));
    MemoryContext outer = MemoryContextSwitchTo(TopMemoryContext);
    search_stats.workers += static_cast<int>(RegisterDynamicBackgroundWorker(&worker, &handle));
    MemoryContextSwitchTo(outer);
  });
}

Batch* BatchQueue::vacancy() {
  if (posted_ - collected_ == static_cast<uint64_t>(workers_ == nullptr ? 1 : workers_->ring->slot_count))
    return nullptr;
  if (const auto elapsed = Clock::now() - started_; elapsed > next_recruiting_) {
    next_recruiting_ = elapsed + std::min<Clock::duration>(elapsed, kMostTimeBetweenWorkers);
    recruit();
  }
  Batch& batch = workers_ == nullptr ? own_batch_ : workers_->ring->slot_at(posted_).batch;
  batch.count = 0;
  return &batch;
}

void BatchQueue::post() {
  if (workers_ != nullptr) {
    workers_->ring->slot_at(posted_).state = BatchRing::kPosted;
    call_server([&] { ConditionVariableSignal(&workers_->ring->has_news); });
  }
  ++posted_;
}

const Batch& BatchQueue::collect() {
  if (workers_ == nullptr) {
    keys_.verify(own_batch_);
    ++collected_;
    return own_batch_;
  }
  BatchRing& ring = *workers_->ring;
  BatchRing::Slot& oldest = ring.slot_at(collected_);
  for (int state = 0; (state = oldest.state) != BatchRing::kVerified;) {
    if (BatchRing::Slot* slot = ring.claim(BatchRing::kIdle)) {
      keys_.verify(slot->batch);
      slot->state = BatchRing::kVerified;
    } else if (state >= 0 && !is_running(state)) {
      oldest.state.compare_exchange_strong(state, BatchRing::kPosted);
    } else {
      call_server([] { sleep_on_latch(kPatienceMilliseconds); });
    }
  }
  ring.oldest = ++collected_;
  return oldest.batch;
}

}  // namespace pg_ged
