#include "core/graph/graph.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/interrupt.hpp"

namespace ged {

int Dictionary::find(std::string_view name) const {
  int low = 0;
  int high = size();
  while (low < high) {
    const int middle = (low + high) / 2;
    if ((*this)[middle] < name) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < size() && (*this)[low] == name ? low : kNone;
}

void Dictionary::clear() {
  packed_.clear();
  entries_.clear();
}

void Dictionary::append(std::string_view name) {
  entries_.push_back({static_cast<uint32_t>(packed_.size() + 1), static_cast<uint32_t>(name.size())});
  packed_ += static_cast<char>(name.size());
  packed_ += name;
}

bool Dictionary::unpack(std::string_view bytes, int count) {
  poll();
  entries_.resize(count);
  size_t at = 0;
  for (Entry& entry : entries_) {
    if (at >= bytes.size()) return false;
    entry = {static_cast<uint32_t>(at + 1), static_cast<unsigned char>(bytes[at])};
    at += 1 + entry.size;
  }
  poll();
  packed_.assign(bytes.substr(0, at));
  return at <= bytes.size();
}

void Graph::link() {
  poll();
  // Counts go two places up, so that filling moves each node's cursor onto its successor's start.
  first_arc.assign(labels.size() + 2, 0);
  for (const Edge& edge : edges) {
    ++first_arc[edge.low + 2];
    ++first_arc[edge.high + 2];
  }
  int most = 0;
  int total = 0;
  for (int& entry : first_arc) {
    most = std::max(most, entry);
    entry = total += entry;
  }
  max_degree = most;
  arcs.resize(2 * edges.size());
  for (const Edge edge : edges) {
    const int up = first_arc[edge.low + 1]++;
    const int down = first_arc[edge.high + 1]++;
    arcs[up] = {edge.high, edge.label, down};
    arcs[down] = {edge.low, edge.label, up};
  }
  for (int arc = 0; !mirrors.empty() && arc < count_of(arcs); ++arc) {
    if (arcs[arc].reverse < arc) arcs[arc].label = mirrors[arcs[arc].label];
  }
}

int Graph::edge_between(int from, int to) const {
  const auto around = arcs_of(from);
  const auto found = std::ranges::lower_bound(around, to, {}, &Arc::to);
  return found != around.end() && found->to == to ? found->label : kNone;
}

int Graph::find_edge(int from, int to) const {
  const std::tuple wanted{std::min(from, to), std::max(from, to), directed && from > to};
  const auto key = [](const Edge& edge) { return std::tuple(edge.low, edge.high, edge.descends); };
  const auto found = std::ranges::lower_bound(edges, wanted, {}, key);
  return found != edges.end() && key(*found) == wanted ? static_cast<int>(found - edges.begin()) : kNone;
}

std::span<const Edge> Graph::bundle_at(int first) const {
  if (first == kNone) return {};
  const auto start = edges.begin() + first;
  return {start,
          std::find_if_not(start, edges.end(), [&](const Edge& edge) { return edge.is_parallel_to(*start); })};
}

void renumber(const Graph& graph, std::span<const int> order, Graph& result) {
  const int nodes = graph.node_count();
  std::array<int, kMaxNodes> position;
  for (int i = 0; i < nodes; ++i) position[order[i]] = i;

  poll();
  result.node_names = graph.node_names;
  result.edge_names = graph.edge_names;
  result.folding = graph.folding;
  result.mirrors = graph.mirrors;
  result.labels.resize(nodes);
  result.edges.resize(graph.edges.size());
  // A counting sort by the low end, fed in order of the high end.
  std::array<int, kMaxNodes> cursor;
  int placed = 0;
  for (int node = 0; node < nodes; ++node) {
    result.labels[node] = graph.labels[order[node]];
    cursor[node] = placed;
    for (const Arc& arc : graph.arcs_of(order[node])) {
      const int other = position[arc.to];
      if (other > node) {
        ++placed;
      } else {
        result.edges[cursor[other]++] = {other, node, graph.mirror_of(arc.label)};
      }
    }
  }
  result.link();
}

std::strong_ordering compare(const Graph& a, const Graph& b) {
  const auto key = [](const Graph& g) {
    return std::tuple<int, int, const std::string&, const std::string&, const std::vector<int>&, bool>(
        g.node_count(), g.edge_count(), g.node_names.packed(), g.edge_names.packed(), g.labels, g.directed);
  };
  if (const auto order = key(a) <=> key(b); std::is_neq(order)) return order;
  const auto [x, y] = std::ranges::mismatch(a.edges, b.edges);
  if (x == a.edges.end()) return std::strong_ordering::equal;
  return std::tie(x->low, x->high, x->label, x->descends) <=> std::tie(y->low, y->high, y->label, y->descends);
}

}  // namespace ged
