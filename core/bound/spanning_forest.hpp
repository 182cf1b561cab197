#pragma once

#include "core/graph/graph.hpp"

namespace ged {

// The forest that the forest relaxation maps exactly, so it takes the edges that say most about where a node lies.
// Nodes are known by their place in `order`, where a parent comes before its children.
struct SpanningForest {
  std::vector<int> order;
  std::vector<int> place_of;  // by node
  std::vector<int> parent;    // kNone for a root
  std::vector<int> size;      // of the subtree

  // Of a simple graph.
  void plant(const Graph& graph);

 private:
  void reach(int node, int from);
  void spread(const Graph& graph, int place, bool is_along);

  std::vector<std::pair<int, int>> put_off_;  // a node, and the place of its hub
};

}  // namespace ged
