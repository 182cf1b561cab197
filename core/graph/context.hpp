#pragma once

#include <array>

#include "core/graph/graph.hpp"

// A context sorts the nodes of a graph, or its edges, into types by what surrounds them. Direction plays no part.
namespace ged {

// A 64-bit hash stands for each type. It is never 0.
using Type = uint64_t;

// Written as a list of properties, such as "label ring hydrogens".
class Context {
 public:
  enum class Of { nodes, edges };
  enum class Property : uint8_t { label, ring, aromatic, degree, hydrogens };

  // Raises if the name is none.
  Context(std::string_view name, Of elements);

  // A type is written as its properties' values, such as "N ring 1". One that takes in neighbours or ends would be
  // too long, so it is written as a code.
  bool is_coded() const { return spheres_ > 0 || has_ends_; }
  Type type_named(std::string_view name) const;

  bool operator==(const Context&) const = default;

 private:
  friend class Typer;

  std::string name_;
  std::vector<Property> of_edge_;
  std::vector<Property> of_node_;  // in a context of edges, of their ends
  int spheres_ = 0;                // how often it says "neighbours"
  bool has_ends_ = false;
  Of elements_;
};

// Finds the types in one graph after another, reusing its memory.
class Typer {
 public:
  // The graph, as it was given, must last until the next call.
  void start(const Graph& graph);

  // One for each node, or for each edge. They last until the next call.
  std::span<const Type> types_in(const Context& context);
  // Of an element in the context that types_in() was last called with.
  std::string name_of(const Context& context, int element);

 private:
  using Property = Context::Property;

  void type_nodes(const Context& context);
  void type_edges(const Context& context);
  // For each node: its label's hash, 0 or 1, or a count.
  std::span<const uint64_t> values_of(Property property);
  uint64_t value_of(const Edge& edge, Property property);
  void take_forest_by_number();
  void take_forest_breadth_first();
  bool sample_circulation();
  bool is_in_ring(const Edge& edge) const;
  void find_rings();
  void count_hydrogens();

  const Graph* graph_ = nullptr;
  std::array<std::vector<uint64_t>, 5> values_;  // by property
  std::array<bool, 5> is_found_{};
  std::vector<uint64_t> label_keys_, edge_keys_;
  std::vector<Type> node_types_, edge_types_, sums_;
  // A spanning forest. The edge to a node's parent is in a ring unless that node's `circulation_` is 0.
  std::vector<int> parent_, order_;
  std::vector<uint64_t> circulation_;
  std::vector<int> half_orders_, valences_;
};

}  // namespace ged
