#include <chrono>

#include "core/kernels/kernels.hpp"
#include "extension/index/batch_ring.hpp"
#include "extension/index/scan_keys.hpp"
#include "extension/server/fence.hpp"

// A parallel worker of an index scan. It only computes: it has no database, snapshot or lock, so it starts in a
// fraction of the time of the server's own, and the scan never has to wait for it to start or to end.
namespace pg_ged {
namespace {

// A session's next scan often follows at once. An idle session or an open cursor must not keep its workers.
constexpr long kMostIdleMilliseconds = 200;

volatile std::sig_atomic_t must_exit = 0;
volatile std::sig_atomic_t* must_abandon = nullptr;

struct Abandoned {};

void exit_on_signal(int /*signal*/) {
  must_exit = 1;
  *must_abandon = 1;
  SetLatch(MyLatch);
}

// Null when it is time to leave.
BatchRing::Slot* await_batch(BatchRing& ring, int number) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  BatchRing::Slot* slot = nullptr;
  while (must_exit == 0 && (slot = ring.claim(number)) == nullptr) {
    const auto waited = Clock::now() - start;
    if (waited > std::chrono::milliseconds(kMostIdleMilliseconds)) break;
    if (waited > BatchRing::kSpinTime)
      ConditionVariableTimedSleep(&ring.has_news, kMostIdleMilliseconds / 4, PG_WAIT_EXTENSION);
  }
  ConditionVariableCancelSleep();
  return slot;
}

void serve(BatchRing& ring, int number) {
  ScanKeys keys;
  uint64_t keys_are_of = 0;
  while (BatchRing::Slot* slot = call_server([&] { return await_batch(ring, number); })) {
    try {
      if (std::exchange(keys_are_of, ring.scans) != ring.scans) {
        ged::limit_instruction_set(static_cast<ged::InstructionSet>(ring.instruction_set));
        keys.restore({ring.keys(), ring.key_bytes});
      }
      keys.verify(slot->batch);
    } catch (const Abandoned&) {
      if (must_exit != 0) return;
    }
    // If it was abandoned, no scan will read it.
    slot->state = BatchRing::kVerified;
    SetLatch(ring.scan_latch);
  }
}

}  // namespace
}  // namespace pg_ged

extern "C" PGDLLEXPORT void pg_ged_scan_worker_main(Datum handle) {
  using namespace pg_ged;
  static WorkerPlace place;
  memcpy(&place, MyBgworkerEntry->bgw_extra, sizeof place);
  *place.seat = DT_NOEND;
  on_shmem_exit([](int /*code*/, Datum /*argument*/) { *place.seat = 0; }, 0);
  dsm_segment* segment = dsm_attach(DatumGetUInt32(handle));
  auto* ring = segment == nullptr ? nullptr : static_cast<BatchRing*>(dsm_segment_address(segment));
  if (ring == nullptr || ring->magic != BatchRing::kMagic) return;

  must_abandon = &ring->must_abandon[place.number];
  ged::interrupt_hook = {must_abandon, [] { throw Abandoned(); }};
  pqsignal(SIGTERM, exit_on_signal);
  BackgroundWorkerUnblockSignals();
  // After a failure the scan verifies the batch itself, and any error is then the user's to see.
  attempt([&] { serve(*ring, place.number); });
  // The flag goes with the segment.
  pqsignal(SIGTERM, SIG_IGN);
}
