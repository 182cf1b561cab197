#pragma once

#include "core/graph/graph.hpp"
#include "core/simd/block.hpp"

namespace ged {

// A graph laid out in lanes, in about as many as it has arcs (jagged diagonal storage). The nodes become columns by
// falling degree. Each block of columns has as many cells as its highest degree, and a column's arcs lie in its own
// lane of those. A hub would leave its block's cells nearly empty, so its arcs fill cells of their own.
struct ArcLayout {
  struct End {
    int far_column;
    int lane;  // counted over all cells
    int edge;
    int beyond;  // after count_nodes_beyond(), the nodes on the far side if the edge is in a pendant tree; else 0
  };

  int blocks = 0;
  int hubs = 0;                         // the first columns
  std::vector<int> first_cell;          // of each block, then of each hub, then the end
  std::vector<int> nodes;               // by column
  std::vector<int> columns;             // by node
  std::vector<IndexBlock> node_labels;  // [block]; the number of labels beyond the last column
  std::vector<IndexBlock> far_columns;  // [cell]
  std::vector<IndexBlock> edge_labels;  // [cell]; the number of labels in an empty lane
  std::vector<std::pair<int, int>> lanes_of_edges;

  // Of a simple graph.
  void build(const Graph& graph);
  void count_nodes_beyond();

  int cells() const { return first_cell.back(); }
  std::span<const End> ends_at(int column) const {
    return {ends_.data() + first_end_[column], ends_.data() + first_end_[column + 1]};
  }

 private:
  void sort_by_degree(const Graph& graph);
  void count_cells();
  int degree_of(int column) const {
    return column < count_of(nodes) ? first_end_[column + 1] - first_end_[column] : 0;
  }

  std::vector<End> ends_;
  std::vector<int> first_end_, counts_, sizes_;
};

}  // namespace ged
