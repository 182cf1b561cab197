#pragma once

#include "core/search/cascade.hpp"
#include "extension/server/headers.hpp"

// What a scan asks about a row, and the answer. These are plain data, since a worker may get them in shared memory.
namespace pg_ged {

struct Candidate {
  // Screening is quick and ignores visibility. Only a row that the query wants is worth a search.
  enum class Step : uint8_t { screen, search };

  ItemPointerData row;
  Step step = Step::screen;
  bool has_passed_filter = false;
  // For an ordered scan: where the row's mark is, how far its screening has got, and the distance of interest.
  bool was_screened = false;
  uint32_t page = 0;
  int slot = 0;
  uint32_t rank = 0;
  ged::Screening screening = {};
  double limit = 0;
};

struct Finding {
  enum class Outcome : uint8_t { lacks_pattern, fails_condition, is_farther, needs_search, matches };

  Outcome outcome;
  ged::Screening screening = {};  // once it matches, the lower bound is the distance itself
};

// Candidates that are verified together, with their graphs.
struct Batch {
  static constexpr int kMostCandidates = 64;

  int count = 0;
  std::array<Candidate, kMostCandidates> candidates;
  std::array<Finding, kMostCandidates> findings;
  std::array<uint16_t, kMostCandidates + 1> starts{};
  std::array<char, 8192> graphs;

  bool has_room_for(std::string_view graph) const {
    return count < kMostCandidates && starts[count] + graph.size() <= graphs.size();
  }
  void add(const Candidate& candidate, std::string_view graph) {
    candidates[count] = candidate;
    starts[count + 1] =
        static_cast<uint16_t>(starts[count] + graph.copy(graphs.data() + starts[count], graph.size()));
    ++count;
  }
  std::string_view graph_at(int i) const { return {graphs.data() + starts[i], graphs.data() + starts[i + 1]}; }
};

}  // namespace pg_ged
