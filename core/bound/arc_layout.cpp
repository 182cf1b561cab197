#include "core/bound/arc_layout.hpp"

#include <algorithm>
#include <numeric>

namespace ged {

void ArcLayout::sort_by_degree(const Graph& graph) {
  const int count = graph.node_count();
  counts_.assign(graph.max_degree + 2, 0);
  for (int node = 0; node < count; ++node) ++counts_[graph.max_degree - graph.degree(node) + 1];
  std::partial_sum(counts_.begin(), counts_.end(), counts_.begin());
  nodes.resize(count);
  columns.resize(count);
  for (int node = 0; node < count; ++node) {
    columns[node] = counts_[graph.max_degree - graph.degree(node)]++;
    nodes[columns[node]] = node;
  }
  first_end_.assign(1, 0);
  for (const int node : nodes) first_end_.push_back(first_end_.back() + graph.degree(node));
}

// Takes as many hubs as make a pass over the cells quickest.
void ArcLayout::count_cells() {
  constexpr int kCellsToReduceHub = 2;
  hubs = 0;
  for (int count = 1, of_hubs = 0, least = degree_of(0); count < kLanes && count <= count_of(nodes); ++count) {
    of_hubs += blocks_for(degree_of(count - 1)) + kCellsToReduceHub;
    if (of_hubs + degree_of(count) >= least) continue;
    least = of_hubs + degree_of(count);
    hubs = count;
  }
  blocks = blocks_for(count_of(nodes));
  first_cell.assign(1, 0);
  for (int b = 0; b < blocks; ++b) first_cell.push_back(cells() + degree_of(std::max(hubs, b * kLanes)));
  for (int hub = 0; hub < hubs; ++hub) first_cell.push_back(cells() + blocks_for(degree_of(hub)));
}

void ArcLayout::build(const Graph& graph) {
  sort_by_degree(graph);
  count_cells();
  node_labels.resize(blocks);
  int16_t* const labels = lanes_of(node_labels.data());
  std::fill_n(labels, blocks * kLanes, graph.node_names.size());
  std::ranges::transform(nodes, labels, [&](int node) { return graph.labels[node]; });

  far_columns.assign(cells(), {});
  edge_labels.resize(cells());
  std::fill_n(lanes_of(edge_labels.data()), cells() * kLanes, graph.edge_names.size());
  ends_.resize(graph.arcs.size());
  counts_.assign(nodes.size(), 0);
  lanes_of_edges.clear();
  const auto add_end = [&](int column, int far_column, int label) {
    const int rank = counts_[column]++;
    const int lane = column < hubs ? first_cell[blocks + column] * kLanes + rank
                                   : (first_cell[column / kLanes] + rank) * kLanes + column % kLanes;
    lanes_of(far_columns.data())[lane] = static_cast<int16_t>(far_column);
    lanes_of(edge_labels.data())[lane] = static_cast<int16_t>(label);
    ends_[first_end_[column] + rank] = {far_column, lane, count_of(lanes_of_edges), 0};
    return lane;
  };
  for (const Edge& edge : graph.edges) {
    const int at_low = add_end(columns[edge.low], columns[edge.high], edge.label);
    const int at_high = add_end(columns[edge.high], columns[edge.low], graph.mirror_of(edge.label));
    lanes_of_edges.emplace_back(at_low, at_high);
  }
}

// Peels leaves off for as long as there are any.
void ArcLayout::count_nodes_beyond() {
  const int count = count_of(nodes);
  const auto ends_of = [&](int column) { return std::span(ends_).subspan(first_end_[column], degree_of(column)); };
  sizes_.assign(count, 1);
  for (int column = 0; column < count; ++column) counts_[column] = degree_of(column);
  for (int start = count - 1; start >= 0; --start) {
    for (int leaf = start; counts_[leaf] == 1;) {
      End& inward = *std::ranges::find(ends_of(leaf), 0, &End::beyond);
      inward.beyond = count - sizes_[leaf];
      std::ranges::find(ends_of(inward.far_column), leaf, &End::far_column)->beyond = sizes_[leaf];
      sizes_[inward.far_column] += sizes_[leaf];
      counts_[leaf] = 0;
      leaf = inward.far_column;
      --counts_[leaf];
    }
  }
}

}  // namespace ged
