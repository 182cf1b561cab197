#pragma once

#include <array>
#include <cstdlib>

#include "core/graph/graph.hpp"

// Fixed-size summaries of a graph. Indexes store them, so what each byte counts is part of the index format.
namespace ged {

inline int size_of(const Graph& graph) { return graph.node_count() + graph.edge_count(); }

// Counts from which a lower bound on the unit-cost distance takes a few instructions.
struct Signature {
  static constexpr int kNodeBins = 16;
  static constexpr int kEdgeBins = 16;
  static constexpr int kEdgeGroups = 5;

  std::array<uint8_t, kNodeBins> nodes;  // by label, then the total
  std::array<uint8_t, kEdgeBins> edges;  // nodes with at least so many edges: by group of labels, then of any label

  static Signature of(const Graph& graph);

  static int node_bin_of(std::string_view label);
  static int edge_group_of(std::string_view label);
  // The group that an edge bin counts; kEdgeGroups for those that count all edges.
  static int edge_group_at(int bin);
};

// Hashed counts of small substructures. Similar graphs tend to have similar sketches, but no distance is proved.
struct Sketch {
  static constexpr int kBytes = 32;

  std::array<uint8_t, kBytes> counts;

  static Sketch of(const Graph& graph);
  // Where an edge is counted, by the hash_text of its ends' labels and of its own.
  static int edge_bin_of(uint64_t one_end, uint64_t other_end, uint64_t edge);
};

template <class Count, size_t Size>
int absolute_difference(const std::array<Count, Size>& a, const std::array<Count, Size>& b) {
  int sum = 0;
#pragma GCC unroll 1  // left as a loop, it compiles to the sum-of-absolute-differences instruction
  for (size_t i = 0; i < Size; ++i) sum += std::abs(a[i] - b[i]);
  return sum;
}

// A node edit changes the node counts by 2 in all. An edge edit changes the edge counts by at most 2 at
// each of its ends. Merging bins and capping counts can only bring two signatures closer.
inline int lower_bound(const Signature& a, const Signature& b) {
  return (absolute_difference(a.nodes, b.nodes) + 1) / 2 + (absolute_difference(a.edges, b.edges) + 3) / 4;
}

// Ranks graphs by how alike they look: about four times the lower bound, plus the sketches' difference.
inline int estimate(const Signature& a, const Sketch& a_sketch, const Signature& b, const Sketch& b_sketch) {
  return 2 * absolute_difference(a.nodes, b.nodes) + absolute_difference(a.edges, b.edges) +
         3 * absolute_difference(a_sketch.counts, b_sketch.counts) / 2;
}

// The least estimate for graphs whose nodes + edges differ by `size_gap`, while no count is capped.
constexpr int least_estimate(int size_gap) { return 4 * size_gap; }

}  // namespace ged
