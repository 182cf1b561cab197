#include "extension/jobs/locks.hpp"

#include "extension/settings.hpp"

extern "C" {
#include "storage/ipc.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"
}

// The lock manager has nothing that would do: an abort releases a session's ordinary locks, and a trigger on the
// target can release its advisory ones. So the seats are a table in shared memory, which a crash empties.
namespace pg_ged {
namespace {

// Without preloading, the table must fit in the 100 kB of shared memory that the server keeps to spare.
constexpr int kMostSeats = 512;

struct Seat {
  Oid database;  // InvalidOid if the seat is free
  Claim claim;
};

Seat* own_seat = nullptr;

// Calls `use`, which must raise nothing, while no other process can reach the seats.
template <class Use>
auto with_seats(Use use) {
  static Seat* seats = nullptr;
  const size_t count = std::min(max_worker_processes, kMostSeats);
  LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
  if (seats == nullptr) {
    bool exists = false;
    seats =
        static_cast<Seat*>(ShmemInitStruct("pg_ged job seats", std::max<size_t>(count, 1) * sizeof(Seat), &exists));
    if (!exists) std::fill_n(seats, count, Seat{});
  }
  const auto result = use(std::span(seats, count));
  LWLockRelease(AddinShmemInitLock);
  return result;
}

Seat* free_seat(std::span<Seat> seats) {
  const auto found = std::ranges::find(seats, Oid{InvalidOid}, &Seat::database);
  const bool has_room = found != seats.end() && std::ranges::count(seats, MyDatabaseId, &Seat::database) < max_jobs;
  return has_room ? &*found : nullptr;
}

}  // namespace

bool take_seat() {
  static bool is_registered = false;
  if (!is_registered) before_shmem_exit([](int /*code*/, Datum /*argument*/) { release_job_locks(); }, 0);
  is_registered = true;
  return with_seats([](std::span<Seat> seats) {
    if (own_seat == nullptr) own_seat = free_seat(seats);
    if (own_seat != nullptr) *own_seat = {MyDatabaseId, {}};
    return own_seat != nullptr;
  });
}

bool is_a_seat_free() { return with_seats(free_seat) != nullptr; }

void lock_claim(Claim claim) {
  with_seats([&](std::span<Seat> /*seats*/) { return own_seat->claim = claim; });
}

bool is_held(Claim claim) {
  return with_seats([&](std::span<Seat> seats) {
    return std::ranges::any_of(seats, [&](const Seat& seat) {
      return seat.database == MyDatabaseId && seat.claim.job == claim.job && seat.claim.token == claim.token;
    });
  });
}

void release_job_locks() {
  if (own_seat != nullptr)
    with_seats([](std::span<Seat> /*seats*/) { return *std::exchange(own_seat, nullptr) = {}; });
}

}  // namespace pg_ged
