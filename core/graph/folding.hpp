#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "core/graph/context.hpp"

// Searches know only simple graphs with labels. Folding gives them any other graph in that form, with the same
// nodes: a node's label then also stands for its loops, an edge's for all edges between its ends, and each for the
// attributes and the contexts that matter.
namespace ged {

// The attributes that matter, and the contexts, which are as attributes that a graph derives. Each list is in byte
// order.
struct AttributeNames {
  std::vector<std::string> nodes;
  std::vector<std::string> edges;

  std::vector<Context> node_contexts = {};
  std::vector<Context> edge_contexts = {};
  // Set by costs that weigh stereo; comparable_stereo.hpp says why.
  bool compares_stereo = false;

  bool has_attributes() const { return !nodes.empty() || !edges.empty(); }
  bool has_contexts() const { return !node_contexts.empty() || !edge_contexts.empty(); }
  bool empty() const { return !has_attributes() && !has_contexts(); }
  bool operator==(const AttributeNames&) const = default;
};

inline const AttributeNames kNoAttributeNames;

AttributeNames all_attributes_of(const Graph& graph);

// The nodes of a graph as it was given, or its edges, with all that their costs depend on.
struct Elements {
  struct Attribute {
    int name;  // its place among the AttributeNames
    std::optional<double> number;
    uint32_t start;  // of the stored value, in `values`
    uint32_t size;
    // Of an array of numbers, in `components`.
    uint32_t first_component = 0;
    uint32_t dimension = 0;
  };

  Dictionary label_names;
  std::vector<int> labels;
  std::vector<Attribute> attributes;  // by element, then by name
  std::vector<int> first_attribute;
  std::string values;
  std::vector<double> components;
  // For each edge, how many from it on are parallel. Empty if no two are.
  std::vector<int> bundle_sizes;
  std::vector<Type> types;  // by element, then by context
  size_t contexts = 0;

  std::span<const Attribute> attributes_of(int element) const {
    return {attributes.data() + first_attribute[element], attributes.data() + first_attribute[element + 1]};
  }
  std::span<const Type> types_of(int element) const { return {types.data() + element * contexts, contexts}; }
  int bundle_size(int first) const { return first == kNone ? 0 : bundle_sizes.empty() ? 1 : bundle_sizes[first]; }
  // A number is a vector of one. Empty for anything else.
  std::span<const double> vector_of(const Attribute& attribute) const {
    return attribute.number ? std::span(&*attribute.number, 1)
                            : std::span(components).subspan(attribute.first_component, attribute.dimension);
  }
  std::string_view value_of(const Attribute& attribute) const {
    return {values.data() + attribute.start, attribute.size};
  }
};

// The Euclidean length of the difference. The shorter vector is filled up with zeros.
double distance_between(std::span<const double> a, std::span<const double> b);

// For each attribute in which two elements differ, calls numbers(name, difference) if both have a number or a
// vector, for which a missing one counts as 0, and otherwise others(name).
template <class Numbers, class Others>
void for_each_difference(const Elements& from, int element, const Elements& to, int image, Numbers numbers,
                         Others others) {
  std::span<const Elements::Attribute> a = from.attributes_of(element);
  std::span<const Elements::Attribute> b = to.attributes_of(image);
  while (!a.empty() || !b.empty()) {
    const bool in_a = !a.empty() && (b.empty() || a[0].name <= b[0].name);
    const bool in_b = !b.empty() && (a.empty() || b[0].name <= a[0].name);
    const int name = (in_a ? a : b)[0].name;
    const std::optional<double> x = in_a ? a[0].number : 0;
    const std::optional<double> y = in_b ? b[0].number : 0;
    if (x && y) {
      // Finite, so that a weight of 0 cancels it.
      if (*x != *y) numbers(name, std::clamp(*x - *y, -1e300, 1e300));
    } else if ((x || a[0].dimension > 0) && (y || b[0].dimension > 0)) {
      const std::span<const double> none;
      const double distance =
          distance_between(in_a ? from.vector_of(a[0]) : none, in_b ? to.vector_of(b[0]) : none);
      if (distance > 0) numbers(name, std::min(distance, 1e300));
    } else if (!in_a || !in_b || from.value_of(a[0]) != to.value_of(b[0])) {
      others(name);
    }
    a = a.subspan(static_cast<size_t>(in_a));
    b = b.subspan(static_cast<size_t>(in_b));
  }
}

// What the labels of a folded graph stand for.
struct Folding {
  // For a node's label, a node and its loop. For an edge's, the edges that leave and enter the end from which
  // it is seen; an undirected edge leaves both ends. An edge stands for its bundle, of which it is the first. All
  // but the node may be kNone.
  using Parts = std::array<int, 2>;

  bool directed = false;
  Elements nodes;
  Elements edges;
  std::vector<Parts> node_parts;
  std::vector<Parts> edge_parts;

  // Fills the elements from a graph as it was given.
  void take_elements(const Graph& graph, const AttributeNames& attributes);
};

// The graph's own. One that needed no folding gets `spare`, filled so that it can be compared with one that did.
const Folding& folding_of(const Graph& graph, Folding& spare);

// Whether the graph has direction, a loop, parallel edges or any of the attributes, or there are contexts.
bool needs_folding(const Graph& graph, const AttributeNames& attributes);

// Labels that stand for the same things have the same name in any two graphs folded for the same attributes,
// and one that stands only for a label keeps its name. Refilling `folded` reuses its memory.
void fold(const Graph& graph, const AttributeNames& attributes, Graph& folded);

// The name of a folded label, without the part that stands for attributes.
std::string_view without_attributes(std::string_view name);
// The first of the labels that it stands for.
std::string_view first_label_in(std::string_view name);

}  // namespace ged
