#include <chrono>

#include "core/simd/kernels.hpp"
#include "extension/index/batch_ring.hpp"
#include "extension/index/scan_keys.hpp"
#include "extension/server/fence.hpp"

// A parallel worker of an index scan. It only computes: it has no database, snapshot or lock, so it starts in a
// fraction of the time of the server's own, and the scan never has to wait for it to start or to end.
namespace pg_ged {
namespace {

// The next batch is usually a few microseconds away, and being woken takes longer.
constexpr std::chrono::microseconds kSpinTime{200};
// An open cursor must not keep a worker for ever.
constexpr long kMostIdleMilliseconds = 1000;

volatile std::sig_atomic_t* must_stop = nullptr;

void stop_on_signal(int /*signal*/) {
  *must_stop = 1;
  SetLatch(MyLatch);
}

// Null when it is time to leave.
BatchRing::Slot* await_batch(BatchRing& ring, int number) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  BatchRing::Slot* slot = nullptr;
  while (*must_stop == 0 && (slot = ring.claim(number)) == nullptr) {
    const auto waited = Clock::now() - start;
    if (waited > std::chrono::milliseconds(kMostIdleMilliseconds)) break;
    if (waited > kSpinTime)
      ConditionVariableTimedSleep(&ring.has_news, kMostIdleMilliseconds / 10, PG_WAIT_EXTENSION);
  }
  ConditionVariableCancelSleep();
  return slot;
}

void serve(BatchRing& ring, int number) {
  ged::limit_instruction_set(static_cast<ged::InstructionSet>(ring.instruction_set));
  ScanKeys keys;
  keys.restore({ring.keys(), ring.key_bytes});
  while (BatchRing::Slot* slot = call_server([&] { return await_batch(ring, number); })) {
    keys.verify(slot->batch);
    slot->state = BatchRing::kVerified;
    SetLatch(ring.scan_latch);
  }
}

}  // namespace
}  // namespace pg_ged

extern "C" PGDLLEXPORT void pg_ged_scan_worker_main(Datum handle) {
  using namespace pg_ged;
  dsm_segment* segment = dsm_attach(DatumGetUInt32(handle));
  auto* ring = segment == nullptr ? nullptr : static_cast<BatchRing*>(dsm_segment_address(segment));
  if (ring == nullptr || ring->magic != BatchRing::kMagic) return;

  const int number = static_cast<unsigned char>(MyBgworkerEntry->bgw_extra[0]);
  must_stop = &ring->must_stop[number];
  ged::interrupt_hook = {must_stop, [] { throw std::exception(); }};
  pqsignal(SIGTERM, stop_on_signal);
  BackgroundWorkerUnblockSignals();
  // After a failure the scan verifies the batch itself, and any error is then the user's to see.
  attempt([&] { serve(*ring, number); });
  // The flag goes with the segment.
  pqsignal(SIGTERM, SIG_IGN);
}
