#include "extension/jobs/locks.hpp"

#include "extension/server/settings.hpp"

extern "C" {
#include "storage/ipc.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"
}

// The lock manager has nothing that would do: an abort releases a session's ordinary locks, and a trigger on the
// target can release its advisory ones. So the slots are a table in shared memory, which a crash empties.
namespace pg_ged {
namespace {

// Without preloading, the table must fit in the 100 kB of shared memory that the server keeps to spare.
constexpr int kMostSeats = 512;

struct JobSlot {
  Oid database;  // InvalidOid if the slot is free
  Claim claim;
};

JobSlot* own_slot = nullptr;

// Calls `use`, which must raise nothing, while no other process can reach the slots.
template <class Use>
auto with_slots(Use use) {
  static JobSlot* slots = nullptr;
  const size_t count = std::min(max_worker_processes, kMostSeats);
  LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
  if (slots == nullptr) {
    bool exists = false;
    slots = static_cast<JobSlot*>(
        ShmemInitStruct("pg_ged job slots", std::max<size_t>(count, 1) * sizeof(JobSlot), &exists));
    if (!exists) std::fill_n(slots, count, JobSlot{});
  }
  const auto result = use(std::span(slots, count));
  LWLockRelease(AddinShmemInitLock);
  return result;
}

JobSlot* free_slot(std::span<JobSlot> slots) {
  const auto found = std::ranges::find(slots, Oid{InvalidOid}, &JobSlot::database);
  const bool has_room =
      found != slots.end() && std::ranges::count(slots, MyDatabaseId, &JobSlot::database) < max_jobs;
  return has_room ? &*found : nullptr;
}

}  // namespace

bool acquire_job_slot() {
  static bool is_registered = false;
  if (!is_registered) before_shmem_exit([](int /*code*/, Datum /*argument*/) { release_job_locks(); }, 0);
  is_registered = true;
  return with_slots([](std::span<JobSlot> slots) {
    if (own_slot == nullptr) own_slot = free_slot(slots);
    if (own_slot != nullptr) *own_slot = {MyDatabaseId, {}};
    return own_slot != nullptr;
  });
}

bool has_free_job_slot() { return with_slots(free_slot) != nullptr; }

void lock_claim(Claim claim) {
  with_slots([&](std::span<JobSlot> /*slots*/) { return own_slot->claim = claim; });
}

bool is_held(Claim claim) {
  return with_slots([&](std::span<JobSlot> slots) {
    return std::ranges::any_of(slots, [&](const JobSlot& slot) {
      return slot.database == MyDatabaseId && slot.claim.job == claim.job && slot.claim.token == claim.token;
    });
  });
}

void release_job_locks() {
  if (own_slot != nullptr)
    with_slots([](std::span<JobSlot> /*slots*/) { return *std::exchange(own_slot, nullptr) = {}; });
}

}  // namespace pg_ged
