#pragma once

#include <atomic>
#include <chrono>

#include "extension/index/candidate.hpp"

namespace pg_ged {

// Each scan worker of the server holds one. It says until when it is taken.
using WorkerSeat = std::atomic<TimestampTz>;

// What a worker is told when it starts.
struct WorkerPlace {
  int number;  // in its team
  WorkerSeat* seat;
};

// The shared memory of a session's scan workers. A scan posts batches in turn, and whoever is free claims the
// oldest. A claim changes only a batch's findings, so the scan can verify it again if its worker is lost.
//
// The ring serves one scan after another. The keys change only while no batch is posted or claimed.
// They follow the ring's slots, which follow this header.
struct BatchRing {
  static constexpr uint32 kMagic = 0x47454452;  // "GEDR"
  static constexpr int kMostWorkers = 16;
  // The other side usually needs only a few microseconds, and being woken takes longer.
  static constexpr std::chrono::microseconds kSpinTime{200};
  // From 0 up, a state is the number of the worker that has claimed the batch.
  enum State { kIdle = -1, kPosted = -2, kVerified = -3 };

  struct alignas(64) Slot {
    std::atomic<int> state = kIdle;
    Batch batch;
  };

  uint32 magic = kMagic;
  Latch* scan_latch;
  int slot_count;
  size_t key_capacity;
  ConditionVariable has_news{};

  uint64_t scans = 0;
  size_t key_bytes = 0;
  int instruction_set = 0;
  std::atomic<uint64_t> oldest = 0;  // the turn of the oldest batch that the scan has yet to collect
  // For each worker: its batch is no longer wanted. Its searches poll this, as they poll for interrupts in a
  // backend.
  std::array<volatile std::sig_atomic_t, kMostWorkers> must_abandon{};

  static size_t bytes_for(int slot_count, size_t key_capacity) {
    return (1 + slot_count) * sizeof(Slot) + key_capacity;
  }
  std::span<Slot> slots() { return {reinterpret_cast<Slot*>(this) + 1, static_cast<size_t>(slot_count)}; }
  Slot& slot_at(uint64_t turn) { return slots()[turn % slot_count]; }
  char* keys() { return reinterpret_cast<char*>(this) + bytes_for(slot_count, 0); }

  // The oldest posted batch, or null.
  Slot* claim(int claimant) {
    const uint64_t first = oldest.load();
    for (uint64_t turn = first; turn < first + slot_count; ++turn) {
      Slot& slot = slot_at(turn);
      int posted = kPosted;
      if (slot.state.load() == kPosted && slot.state.compare_exchange_strong(posted, claimant)) return &slot;
    }
    return nullptr;
  }

  void change_states(int from, int to) {
    for (Slot& slot : slots()) {
      int expected = from;
      slot.state.compare_exchange_strong(expected, to);
    }
  }
};

static_assert(sizeof(BatchRing) <= sizeof(BatchRing::Slot) && std::atomic<uint64_t>::is_always_lock_free);

}  // namespace pg_ged
