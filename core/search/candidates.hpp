#pragma once

#include <functional>
#include <span>

#include "core/graph/graph.hpp"

namespace ged {

class PreparedGraph;

inline constexpr int kDefaultTopK = 6;

// For each node of the graph that gives the rows, the nodes of the other that it may map to.
// Nodes are numbered in invariant order.
struct Candidates {
  bool b_gives_rows = false;
  int per_row = 0;
  std::vector<int16_t> columns;  // [row][round]; the first round is a matching

  std::span<const int16_t> of_row(int row) const { return std::span(columns).subspan(row * per_row, per_row); }
  bool operator==(const Candidates&) const = default;
};

// All that a search knows of a model.
using CandidateSource = std::function<Candidates(PreparedGraph& a, PreparedGraph& b, int top_k)>;

}  // namespace ged
