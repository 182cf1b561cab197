#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ged {

inline constexpr int kMaxNodes = 4096;
inline constexpr int kMaxEdges = 262144;
// With the same ends and direction. Matching two such bundles takes up to the cube of their size.
inline constexpr int kMaxParallelEdges = 1024;
inline constexpr int kMaxLabelBytes = 255;
inline constexpr int kNone = -1;

// For each node of one graph, its node of the other, or kNone.
using Mapping = std::vector<int>;

template <class Container>
int count_of(const Container& items) {
  return static_cast<int>(items.size());
}

// The distinct labels of a graph in byte order, so that a label's number is independent of node order.
class Dictionary {
 public:
  int size() const { return count_of(entries_); }
  std::string_view operator[](int label) const {
    return {packed_.data() + entries_[label].start, entries_[label].size};
  }
  int find(std::string_view name) const;

  void clear();
  void append(std::string_view name);

  // Each label as a length byte and its text.
  const std::string& packed() const { return packed_; }
  // Takes `count` packed labels from the front of `bytes`; false if they are not all there.
  bool unpack(std::string_view bytes, int count);

 private:
  // The labels of a folded graph, which are never stored, can be longer than their length byte says.
  struct Entry {
    uint32_t start;
    uint32_t size;
  };

  std::string packed_;
  std::vector<Entry> entries_;
};

struct Edge {
  int low;
  int high;
  int label;
  bool descends = false;  // in a directed graph: it goes from `high` to `low`

  int source() const { return descends ? high : low; }
  int target() const { return descends ? low : high; }
  bool is_loop() const { return low == high; }
  bool is_parallel_to(const Edge& other) const {
    return low == other.low && high == other.high && descends == other.descends;
  }
  bool operator==(const Edge&) const = default;
};

// An edge as seen from one of its ends.
struct Arc {
  int to;
  int label;
  int reverse;
};

struct Folding;

// A labelled graph. Searches take only simple ones; folding.hpp makes those of the others.
// Refilling a graph reuses its memory.
struct Graph {
  Dictionary node_names;
  Dictionary edge_names;
  std::vector<int> labels;
  std::vector<Edge> edges;  // sorted by (low, high, descends), and parallel ones by label and attributes
  bool directed = false;
  bool has_loops = false;
  bool has_parallels = false;
  std::string annotations;  // names and attributes, as stored; annotations.hpp reads them

  // Only in a folded graph. An edge's label is as seen from its low end, and an arc's as seen from its own node.
  std::shared_ptr<Folding> folding;
  std::vector<int> mirrors;  // each edge label as seen from the other end; empty if that makes no difference

  // Derived by link(). Every edge has an arc at both ends, whatever its direction, and a loop has two at its node.
  // Each node's arcs are sorted by their far end.
  std::vector<int> first_arc;
  std::vector<Arc> arcs;
  int max_degree = 0;

  void link();

  bool is_simple() const { return !directed && !has_loops && !has_parallels; }
  int node_count() const { return count_of(labels); }
  int edge_count() const { return count_of(edges); }
  int degree(int node) const { return first_arc[node + 1] - first_arc[node]; }
  std::span<const Arc> arcs_of(int node) const {
    return {arcs.data() + first_arc[node], arcs.data() + first_arc[node + 1]};
  }
  std::string_view name_of(int node) const { return node_names[labels[node]]; }
  // In a simple graph, the label of the edge between two nodes, or kNone.
  int edge_between(int from, int to) const;
  // The place in `edges` of the first edge from one node to another, or kNone.
  int find_edge(int from, int to) const;
  // That edge and those after it that are parallel to it; none for kNone.
  std::span<const Edge> bundle_at(int first) const;
  int mirror_of(int label) const { return mirrors.empty() ? label : mirrors[label]; }
  // The same from both ends, and counterparts in two graphs if the labels are.
  int unoriented(int label) const { return mirrors.empty() || label < mirrors[label] ? label : mirrors[label]; }
};

// Makes `result` the graph whose node i is node order[i] of a simple `graph`, without names and attributes.
void renumber(const Graph& graph, std::span<const int> order, Graph& result);

// A total order on graphs as numbered, smaller graphs first. It ignores names and attributes, unless they are
// folded in.
std::strong_ordering compare(const Graph& a, const Graph& b);

}  // namespace ged
