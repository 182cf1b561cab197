#pragma once

#include "core/graph/graph.hpp"

namespace ged {

// Hashes of a graph's labels, which mean the same in any graph. They leave out attributes, which seldom agree.
std::vector<uint64_t> keys_of(const Dictionary& names);

// A row, and the columns that look like it furthest out.
struct Lookalikes {
  int row;
  std::vector<int> columns;  // a sample, if there are many
  int count;                 // of the nodes that look so, in the graph that has more
};

// Compares nodes by the layers of a breadth-first search from each. Unlike colour refinement this sees cycles,
// which are all that tells the nodes of a regular graph apart. The rows with the fewest lookalikes come first.
std::vector<Lookalikes> find_lookalikes(const Graph& rows, const Graph& columns);

// True for isomorphic graphs, and seldom for others.
bool have_same_views(const Graph& a, const Graph& b);

}  // namespace ged
