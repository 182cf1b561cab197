#include "core/bound/signature.hpp"

#include <algorithm>

#include "core/interrupt.hpp"
#include "core/random.hpp"

namespace ged {
namespace {

// The usual chemical labels get bins to themselves. For the rest, successive numbers or letters do.
template <size_t Known>
int bin_of(std::string_view label, const std::array<std::string_view, Known>& known, int bins) {
  if (const auto found = std::ranges::find(known, label); found != known.end()) {
    return static_cast<int>(found - known.begin());
  }
  int bin = 0;
  for (const char c : label) bin = (bin * 10 + static_cast<unsigned char>(c)) % bins;
  return bin;
}

constexpr std::array<std::string_view, 10> kElements{"C", "N", "O", "S", "F", "Cl", "Br", "P", "I", "H"};
constexpr std::array<std::string_view, 4> kBonds{"1", "ar", "2", "3"};

constexpr int kLabelGroups = Signature::kEdgeGroups;

template <size_t Size>
void cap_into(const std::array<int, Size>& counts, std::array<uint8_t, Size>& bytes) {
  std::ranges::transform(counts, bytes.begin(),
                         [](int count) { return static_cast<uint8_t>(std::min(count, 255)); });
}

template <class Map>
auto map_labels(const Dictionary& names, Map map) {
  std::vector<decltype(map(names[0]))> mapped(names.size());
  for (int label = 0; label < names.size(); ++label) {
    poll();
    mapped[label] = map(names[label]);
  }
  return mapped;
}

}  // namespace

int Signature::node_bin_of(std::string_view label) { return bin_of(label, kElements, kNodeBins - 1); }
int Signature::edge_group_of(std::string_view label) { return bin_of(label, kBonds, kLabelGroups); }
int Signature::edge_group_at(int bin) {
  return static_cast<int>(std::ranges::upper_bound(kGroupStart, bin) - kGroupStart.begin()) - 1;
}

Signature Signature::of(const Graph& graph) {
  const auto node_bin = map_labels(graph.node_names, node_bin_of);
  const auto group_of = map_labels(graph.edge_names, edge_group_of);
  std::array<int, kNodeBins> node_counts{};
  std::array<int, kEdgeBins> edge_counts{};
  node_counts.back() = graph.node_count();
  for (int node = 0; node < graph.node_count(); ++node) {
    ++node_counts[node_bin[graph.labels[node]]];
    // A node's first edge in a group counts in the group's first bin, and so on; the last bin takes the rest.
    std::array<int, kLabelGroups + 1> seen{};
    for (const Arc& arc : graph.arcs_of(node)) {
      for (const int group : {group_of[arc.label], kLabelGroups}) {
        ++edge_counts[std::min(kGroupStart[group] + seen[group]++, kGroupStart[group + 1] - 1)];
      }
    }
  }
  Signature signature{};
  cap_into(node_counts, signature.nodes);
  cap_into(edge_counts, signature.edges);
  return signature;
}

int Sketch::edge_bin_of(uint64_t one_end, uint64_t other_end, uint64_t edge) {
  return static_cast<int>(mix(mix(one_end + other_end) + edge) % kBytes);
}

// Counts each node with the labels of its edges, and each edge with the labels of its ends.
Sketch Sketch::of(const Graph& graph) {
  const auto node_key = map_labels(graph.node_names, hash_text);
  const auto edge_key = map_labels(graph.edge_names, hash_text);
  std::array<int, kBytes> tally{};
  for (int node = 0; node < graph.node_count(); ++node) {
    uint64_t star = node_key[graph.labels[node]];
    for (const Arc& arc : graph.arcs_of(node)) star += mix(edge_key[arc.label]);
    ++tally[mix(star) % kBytes];
  }
  for (const Edge& edge : graph.edges)
    ++tally[edge_bin_of(node_key[graph.labels[edge.low]], node_key[graph.labels[edge.high]], edge_key[edge.label])];
  Sketch sketch{};
  cap_into(tally, sketch.counts);
  return sketch;
}

}  // namespace ged
