#pragma once

#include <array>
#include <bit>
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
  // Where the bins of each group of edge labels start; the last group is all edges.
  static constexpr std::array<int, kEdgeGroups + 2> kGroupStart{0, 4, 7, 9, 10, 11, kEdgeBins};

  using Counts = std::array<uint8_t, kNodeBins>;
  static_assert(kEdgeBins == kNodeBins);

  Counts nodes;  // by label, then the total
  Counts edges;  // nodes with at least so many edges: by group of labels, then of any label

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

// The fewest edits of edges that turn the counts `a` into `b`.
//
// An edge enters a group by an insertion or a relabelling, which raises that group's counts by 2 in all. Only a
// deletion lowers the counts of all edges, also by 2. So each group's shortage takes half as many edits, rounded
// up, and the surplus among all edges takes further ones.
inline int fewest_edge_edits(const Signature::Counts& a, const Signature::Counts& b) {
  using Bytes [[gnu::vector_size(16)]] = uint8_t;
  constexpr int kLabelBins = Signature::kGroupStart[Signature::kEdgeGroups];
  constexpr Bytes kBins{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  // For each set of bins by label: how many groups have an odd number of them.
  static constexpr auto kOddGroups = [] {
    std::array<uint8_t, 1 << kLabelBins> odd{};
    for (unsigned bins = 0; bins < odd.size(); ++bins) {
      for (int group = 0; group < Signature::kEdgeGroups; ++group)
        odd[bins] +=
            std::popcount(bins % (1U << Signature::kGroupStart[group + 1]) >> Signature::kGroupStart[group]) % 2;
    }
    return odd;
  }();
  const auto from = std::bit_cast<Bytes>(a);
  const auto to = std::bit_cast<Bytes>(b);
  const Bytes missing = (from > to ? from : to) - (kBins < kLabelBins ? from : to);
  const auto lowest_bits = [](uint64_t bytes) { return (bytes & 0x0101010101010101) * 0x0102040810204080 >> 56; };
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(missing);
  const uint64_t odd_bins = (lowest_bits(low) | lowest_bits(high) << 8) % kOddGroups.size();
  // The last group is rounded up with the sum.
  return (absolute_difference(std::bit_cast<Signature::Counts>(missing), {}) + kOddGroups[odd_bins] + 1) / 2;
}

// A node edit changes the node counts by 2 in all. Merging bins and capping counts can only bring two signatures
// closer.
inline int lower_bound(const Signature& a, const Signature& b) {
  return (absolute_difference(a.nodes, b.nodes) + 1) / 2 + fewest_edge_edits(a.edges, b.edges);
}

// Ranks graphs by how alike they look: about four times the lower bound, plus the sketches' difference.
inline int estimate(const Signature& a, const Sketch& a_sketch, const Signature& b, const Sketch& b_sketch) {
  return 2 * absolute_difference(a.nodes, b.nodes) + absolute_difference(a.edges, b.edges) +
         3 * absolute_difference(a_sketch.counts, b_sketch.counts) / 2;
}

}  // namespace ged
