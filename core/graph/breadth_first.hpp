#pragma once

#include <utility>

#include "core/graph/graph.hpp"

namespace ged {

// Lists the nodes as breadth-first searches reach them, each from the lowest node that is left. It keeps its memory
// for the next graph.
class BreadthFirst {
 public:
  std::span<const int> order_of(const Graph& graph) {
    order_.clear();
    is_seen_.assign(graph.node_count(), 0);
    const auto reach = [&](int node) {
      if (std::exchange(is_seen_[node], 1) == 0) order_.push_back(node);
    };
    for (int root = 0, next = 0; root < graph.node_count(); ++root) {
      for (reach(root); next < count_of(order_); ++next) {
        for (const Arc& arc : graph.arcs_of(order_[next])) reach(arc.to);
      }
    }
    return order_;
  }

 private:
  std::vector<int> order_;
  std::vector<char> is_seen_;
};

}  // namespace ged
