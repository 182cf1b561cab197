#pragma once

#include <array>
#include <optional>

#include "core/graph/graph.hpp"

// Searches know only simple graphs with labels. Folding gives them any other graph in that form, with the same
// nodes: a node's label then also stands for its loop, an edge's for both arcs between its ends, and each for the
// attributes that matter. Whatever else costs are to depend on belongs in Elements too.
namespace ged {

// The attributes that matter, each list in byte order.
struct AttributeNames {
  std::vector<std::string> nodes;
  std::vector<std::string> edges;

  bool empty() const { return nodes.empty() && edges.empty(); }
  bool operator==(const AttributeNames&) const = default;
};

AttributeNames all_attributes_of(const Graph& graph);

// The nodes of a graph as it was given, or its edges, with all that their costs depend on.
struct Elements {
  struct Attribute {
    int name;  // its place among the AttributeNames
    std::optional<double> number;
    uint32_t start;  // of the stored value, in `values`
    uint32_t size;
  };

  Dictionary label_names;
  std::vector<int> labels;
  std::vector<Attribute> attributes;  // by element, then by name
  std::vector<int> first_attribute;
  std::string values;

  std::span<const Attribute> attributes_of(int element) const {
    return {attributes.data() + first_attribute[element], attributes.data() + first_attribute[element + 1]};
  }
  std::string_view value_of(const Attribute& attribute) const { return {values.data() + attribute.start, attribute.size}; }
};

// What the labels of a folded graph stand for.
struct Folding {
  // For a node's label, a node and its loop. For an edge's, the edges that leave and enter the end from which
  // it is seen; an undirected edge leaves both ends. All but the node may be kNone.
  using Parts = std::array<int, 2>;

  bool directed = false;
  Elements nodes;
  Elements edges;
  std::vector<Parts> node_parts;
  std::vector<Parts> edge_parts;

  // Fills the elements from a graph as it was given.
  void take_elements(const Graph& graph, const AttributeNames& attributes);
  // For a graph that needed no folding, and is to be compared with one that did.
  void take_plain(const Graph& graph);
};

// Whether the graph has direction, a loop, or any of the attributes.
bool needs_folding(const Graph& graph, const AttributeNames& attributes);

// Labels that stand for the same things have the same name in any two graphs folded for the same attributes,
// and one that stands only for a label keeps its name. Refilling `folded` reuses its memory.
void fold(const Graph& graph, const AttributeNames& attributes, Graph& folded);

// The name of a folded label, without the part that stands for attributes.
std::string_view without_attributes(std::string_view name);

}  // namespace ged
