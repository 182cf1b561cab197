#pragma once

#include "core/graph/bytes.hpp"
#include "core/graph/graph.hpp"
#include "core/graph/value.hpp"
#include "core/interrupt.hpp"

namespace ged {

inline constexpr size_t kMostNameBytes = 1024;
// Each value counts with its text, its attribute's name, and kBytesPerValue.
inline constexpr int64_t kMostAnnotationBytes = 32 << 20;
inline constexpr int64_t kBytesPerValue = 16;

// A graph's names and attributes, unpacked. A Graph holds them as stored, so that a distance need not read them.
struct Annotations {
  std::vector<Value> names;       // of every node, or empty if nodes are known by their numbers
  std::vector<Attributes> nodes;  // these two may be shorter than the graph: use of_node and of_edge
  std::vector<Attributes> edges;
  Attributes graph;  // of the whole, such as its title: no part of its identity, or of any distance

  static Annotations of(const Graph& graph);
  std::string pack() const;

  Value name_of(int node) const { return names.empty() ? Value(int64_t{node}) : names[node]; }
  const Attributes& of_node(int node) const { return node < count_of(nodes) ? nodes[node] : kNoAttributes; }
  // By its place in Graph::edges.
  const Attributes& of_edge(int edge) const { return edge < count_of(edges) ? edges[edge] : kNoAttributes; }

  // Calls visit(attribute, value); names have the empty attribute.
  template <class Visit>
  void for_each_value(Visit visit) const {
    for (const Value& name : names) visit("", name);
    for (const std::span<const Attributes> part : {std::span(nodes), std::span(edges), std::span(&graph, 1)}) {
      for (const Attributes& attributes : part) {
        poll();
        for (const auto& [name, value] : attributes) visit(name, value);
      }
    }
  }

  static inline const Attributes kNoAttributes;
};

// Reads the attributes of so many elements from the front of Graph::annotations, where those of the nodes come
// first, and then those of the edges. For each attribute, in byte order, it calls start(name), and then
// visit(element, stored value) for each element that has it.
template <class Start, class Visit>
void take_attributes(std::string_view& in, int elements, Start start, Visit visit) {
  for (uint64_t attributes = in.empty() ? 0 : take_wide_count(in); attributes > 0; --attributes) {
    start(take_bytes(in, take_count(in, kMaxLabelBytes)));
    const int span = take_count(in, 2 * elements + 1);
    const bool has_gaps = span % 2 == 1;
    for (int left = span / 2, element = 0; left > 0; --left, ++element) {
      poll();
      if (has_gaps) element += take_count(in, elements - left - element);
      visit(element, take_value(in));
    }
  }
}

}  // namespace ged
