#include "core/containment/pattern_screen.hpp"

#include "core/containment/pattern.hpp"
#include "core/interrupt.hpp"
#include "core/random.hpp"

namespace ged {
namespace {

void count_up_to_cap(uint8_t& count) { count += static_cast<uint8_t>(count < UINT8_MAX); }

}  // namespace

void PatternScreen::aim(const Graph& pattern, int max_edits) {
  max_edits_ = std::min(max_edits, size_of(pattern));
  needed_ = Composition::of(pattern);
  needed_.heteroatoms -= static_cast<int>(std::ranges::count(pattern.labels, pattern.node_names.find(kAnyNode)));
  most_edges_per_edit_ = std::max(1, pattern.max_degree);

  Graph labelled = pattern;
  std::erase_if(labelled.edges, [&](const Edge& edge) { return pattern.edge_names[edge.label] == kAnyEdge; });
  labelled.link();
  const Signature whole = Signature::of(pattern);
  by_label_ = {{}, Signature::of(labelled).edges};
  for (int bin = 0; bin < Signature::kEdgeBins; ++bin) {
    const bool counts_all = Signature::edge_group_at(bin) == Signature::kEdgeGroups;
    by_degree_[bin] = counts_all ? whole.edges[bin] : 0;
    if (counts_all) by_label_.edges[bin] = 0;
  }
  nodes_ = whole.nodes.back();
  for (int node = 0; node < pattern.node_count(); ++node) {
    const std::string_view name = pattern.name_of(node);
    if (name != kAnyNode) count_up_to_cap(by_label_.nodes[Signature::node_bin_of(name)]);
  }

  edges_ = {};
  for (const Edge& edge : labelled.edges) {
    poll();
    const std::string_view low = pattern.name_of(edge.low);
    const std::string_view high = pattern.name_of(edge.high);
    if (low == kAnyNode || high == kAnyNode) continue;
    const int bin = Sketch::edge_bin_of(hash_text(low), hash_text(high), hash_text(pattern.edge_names[edge.label]));
    count_up_to_cap(edges_.counts[bin]);
  }
}

}  // namespace ged
