#pragma once

#include <algorithm>
#include <cstdlib>

#include "core/graph/graph.hpp"

namespace ged {

// Three counts by which an index groups graphs. An edit changes each by at most 1, and never both of the last two.
struct Composition {
  int size;         // nodes + edges
  int heteroatoms;  // nodes that are not labelled C
  int aromatic;     // edges that are labelled ar

  static Composition of(const Graph& graph) {
    const int carbon = graph.node_names.find("C");
    const int ar = graph.edge_names.find("ar");
    return {graph.node_count() + graph.edge_count(),
            graph.node_count() - static_cast<int>(std::ranges::count(graph.labels, carbon)),
            static_cast<int>(std::ranges::count(graph.edges, ar, &Edge::label))};
  }
};

// The graphs whose counts are all in these ranges.
struct GraphClass {
  Composition least;
  Composition most;

  static GraphClass of_sizes(int least, int most) { return {{least, 0, 0}, {most, most, most}}; }

  int nearest_size(int size) const { return std::clamp(size, least.size, most.size); }

  // To reach any of them. The edits that mend the last two counts can also change the size, each in its own
  // direction.
  int fewest_edits_from(const Composition& from) const {
    const int nodes = std::clamp(from.heteroatoms, least.heteroatoms, most.heteroatoms) - from.heteroatoms;
    const int edges = std::clamp(from.aromatic, least.aromatic, most.aromatic) - from.aromatic;
    const int smallest = from.size + std::min(0, nodes) + std::min(0, edges);
    const int largest = from.size + std::max(0, nodes) + std::max(0, edges);
    return std::abs(nodes) + std::abs(edges) + std::max({0, least.size - largest, smallest - most.size});
  }
};

}  // namespace ged
