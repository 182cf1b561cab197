#pragma once

#include "core/graph/graph.hpp"

namespace ged {

// Twins are nodes that can trade places without changing the graph, such as the fluorines of CF3 or
// the members of a clique. A search needs to try only one of them.
struct Twins {
  std::vector<int> first;  // the lowest node of each node's class
  std::vector<int> next;   // the next higher node of the class, or kNone

  void find(const Graph& graph);

 private:
  std::vector<uint64_t> surroundings_;
  std::vector<int> last_;
};

}  // namespace ged
