#include "extension/index/batch_queue.hpp"

#include "extension/server/fence.hpp"

namespace pg_ged {
namespace {

// A shorter scan would lose more by a worker than it gains. Each further one waits until the scan has run twice as
// long, so starting them never costs more than the scan itself.
constexpr std::chrono::milliseconds kTimeBeforeWorkers{4};
// A scan that follows a long one is likely long too, and may find that one's workers still there.
constexpr std::chrono::microseconds kTimeBeforeLeftOverWorkers{500};
constexpr std::chrono::milliseconds kMostTimeBetweenWorkers{50};
// How long the scan waits for a batch before it asks whether the worker is still there.
constexpr long kPatienceMilliseconds = 20;

bool is_latest_scan_long = false;

}  // namespace

void BatchQueue::reset() {
  if (team_ != nullptr) std::exchange(team_, nullptr)->release();
  posted_ = collected_ = 0;
  started_ = Clock::now();
  next_recruiting_ =
      is_latest_scan_long && WorkerTeam::is_one_left() ? kTimeBeforeLeftOverWorkers : kTimeBeforeWorkers;
}

void BatchQueue::recruit() {
  const int most_workers = WorkerTeam::most_workers();
  if (most_workers > 0 && team_ == nullptr && !WorkerTeam::is_engaged()) {
    const std::string keys = keys_.serialized();
    team_ = call_server([&] { return WorkerTeam::engage(keys, most_workers); });
    if (team_ != nullptr) team_->ring().oldest = collected_;
  }
  if (team_ == nullptr) return;
  call_server([&] {
    team_->recruit(most_workers);
    stats_.workers = std::max<int64_t>(stats_.workers, team_->running_count());
  });
}

Batch* BatchQueue::vacancy() {
  if (posted_ - collected_ == static_cast<uint64_t>(team_ == nullptr ? 1 : team_->ring().slot_count))
    return nullptr;
  const auto elapsed = Clock::now() - started_;
  is_latest_scan_long = elapsed > kTimeBeforeWorkers;
  if (elapsed > next_recruiting_) {
    next_recruiting_ = elapsed + std::min<Clock::duration>(elapsed, kMostTimeBetweenWorkers);
    recruit();
  }
  Batch& batch = team_ == nullptr ? own_batch_ : team_->ring().slot_at(posted_).batch;
  batch.count = 0;
  return &batch;
}

void BatchQueue::post() {
  if (team_ != nullptr) {
    team_->ring().slot_at(posted_).state = BatchRing::kPosted;
    call_server([&] { ConditionVariableSignal(&team_->ring().has_news); });
  }
  ++posted_;
}

const Batch& BatchQueue::collect() {
  if (team_ == nullptr) {
    keys_.verify(own_batch_);
    ++collected_;
    return own_batch_;
  }
  BatchRing& ring = team_->ring();
  BatchRing::Slot& oldest = ring.slot_at(collected_);
  const Clock::time_point start = Clock::now();
  for (int state = 0; (state = oldest.state) != BatchRing::kVerified;) {
    if (BatchRing::Slot* slot = ring.claim(BatchRing::kIdle)) {
      keys_.verify(slot->batch);
      slot->state = BatchRing::kVerified;
    } else if (Clock::now() - start < BatchRing::kSpinTime) {
      continue;
    } else if (state >= 0 && !call_server([&] { return team_->is_running(state); })) {
      oldest.state.compare_exchange_strong(state, BatchRing::kPosted);
    } else {
      call_server([] { sleep_on_latch(kPatienceMilliseconds); });
    }
  }
  ring.oldest = ++collected_;
  return oldest.batch;
}

}  // namespace pg_ged
