#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ged {

inline constexpr int kMaxNodes = 4096;
inline constexpr int kMaxEdges = 262144;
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
  int size() const { return count_of(starts_); }
  std::string_view operator[](int label) const {
    const char* entry = packed_.data() + starts_[label];
    return {entry + 1, static_cast<unsigned char>(*entry)};
  }
  int find(std::string_view name) const;

  void clear();
  void append(std::string_view name);

  // Each label as a length byte and its text.
  const std::string& packed() const { return packed_; }
  // Takes `count` packed labels from the front of `bytes`; false if they are not all there.
  bool unpack(std::string_view bytes, int count);

 private:
  std::string packed_;
  std::vector<uint32_t> starts_;
};

struct Edge {
  int low;
  int high;
  int label;
  bool operator==(const Edge&) const = default;
};

// One direction of an edge.
struct Arc {
  int to;
  int label;
  int reverse;
};

// A labelled, undirected, simple graph. Refilling one reuses its memory.
struct Graph {
  Dictionary node_names;
  Dictionary edge_names;
  std::vector<int> labels;
  std::vector<Edge> edges;  // sorted by (low, high)

  // Derived by link(). Each node's arcs are sorted by their far end.
  std::vector<int> first_arc;
  std::vector<Arc> arcs;
  int max_degree = 0;

  void link();

  int node_count() const { return count_of(labels); }
  int edge_count() const { return count_of(edges); }
  int degree(int node) const { return first_arc[node + 1] - first_arc[node]; }
  std::span<const Arc> arcs_of(int node) const {
    return {arcs.data() + first_arc[node], arcs.data() + first_arc[node + 1]};
  }
  std::string_view name_of(int node) const { return node_names[labels[node]]; }
  // The label of the edge between two nodes, or kNone.
  int edge_between(int from, int to) const;
};

// Makes `result` the graph whose node i is node order[i] of `graph`.
void renumber(const Graph& graph, std::span<const int> order, Graph& result);

// A total order on graphs as numbered, smaller graphs first.
std::strong_ordering compare(const Graph& a, const Graph& b);

}  // namespace ged
