#include "core/search/exact_searches.hpp"

#include <numeric>

#include "core/bound/label_tally.hpp"
#include "core/interrupt.hpp"

namespace ged {
namespace {

// Breadth first from the highest degrees, so that a wrong choice soon meets a missing edge.
std::vector<int> connected_order(const Graph& graph) {
  std::vector<int> roots(graph.node_count());
  std::iota(roots.begin(), roots.end(), 0);
  std::ranges::stable_sort(roots, {}, [&](int node) { return -graph.degree(node); });
  std::vector<int> order;
  std::vector<bool> seen(graph.node_count());
  const auto reach = [&](int node) {
    if (!seen[node]) order.push_back(node);
    seen[node] = true;
  };
  size_t next = 0;
  for (const int root : roots) {
    for (reach(root); next < order.size(); ++next) {
      for (const Arc& arc : graph.arcs_of(order[next])) reach(arc.to);
    }
  }
  return order;
}

class PlainSearch {
 public:
  PlainSearch(Progress& progress, const Twins& twins)
      : progress_(progress),
        problem_(*progress.problem),
        rows_(*problem_.rows),
        columns_(*problem_.columns),
        order_(connected_order(rows_)),
        mapping_(rows_.node_count(), kNone),
        decided_(rows_.node_count()),
        used_(columns_.node_count()),
        previous_twin_(columns_.node_count(), kNone) {
    tallies_.reset(problem_);
    invert(twins.next, columns_.node_count(), previous_twin_);
  }

  // Returns whether it ruled out everything below this level.
  bool extend(int level, Cost gain) {
    poll();
    if (problem_.rebuild_cost - gain - tallies_.nodes.most_gain() - tallies_.edges.most_gain() >= progress_.upper)
      return true;
    if (progress_.should_stop()) return false;
    if (level == rows_.node_count()) {
      Mapping complete = mapping_;
      progress_.offer(complete);
      return true;
    }
    const int row = order_[level];
    count_row(row, -1);
    const int anchor = anchor_of(row);
    bool done = true;
    if (anchor != kNone) {
      for (const Arc& arc : columns_.arcs_of(anchor)) done = done && try_pair(level, arc.to, gain);
    }
    for (int column = 0; done && column < columns_.node_count(); ++column) {
      if (anchor == kNone || columns_.edge_between(anchor, column) == kNone) done = try_pair(level, column, gain);
    }
    const bool may_delete = problem_.nodes.least_saving() < 0 || rows_.node_count() > columns_.node_count();
    if (done && may_delete) done = extend(level + 1, gain);
    count_row(row, 1);
    return done;
  }

 private:
  // The image of a mapped neighbour: the columns next to it are the likeliest.
  int anchor_of(int row) const {
    for (const Arc& arc : rows_.arcs_of(row)) {
      if (mapping_[arc.to] != kNone) return mapping_[arc.to];
    }
    return kNone;
  }

  bool try_pair(int level, int column, Cost gain) {
    const int twin = previous_twin_[column];
    if (used_[column] || (twin != kNone && !used_[twin])) return true;
    const int row = order_[level];
    progress_.work += 20 + 10 * (rows_.degree(row) + columns_.degree(column));
    count_column(column, -1);
    mapping_[row] = column;
    const bool done =
        extend(level + 1, gain + problem_.node_gain(row, column) + problem_.gain_around(mapping_, row, column));
    mapping_[row] = kNone;
    count_column(column, 1);
    return done;
  }

  // An edge leaves the tally once both of its ends have.
  void count_row(int row, int change) {
    decided_[row] = change < 0;
    tallies_.nodes.count_row(rows_.labels[row], change);
    for (const Arc& arc : rows_.arcs_of(row)) {
      if (decided_[arc.to]) tallies_.edges.count_row(rows_.unoriented(arc.label), change);
    }
  }
  void count_column(int column, int change) {
    used_[column] = change < 0;
    tallies_.nodes.count_column(columns_.labels[column], change);
    for (const Arc& arc : columns_.arcs_of(column)) {
      if (used_[arc.to]) tallies_.edges.count_column(columns_.unoriented(arc.label), change);
    }
  }

  Progress& progress_;
  const Problem& problem_;
  const Graph& rows_;
  const Graph& columns_;
  const std::vector<int> order_;
  Mapping mapping_;
  std::vector<bool> decided_, used_;
  std::vector<int> previous_twin_;
  Tallies tallies_;
};

}  // namespace

void plain_search(Progress& progress, Operand& columns) {
  if (PlainSearch(progress, columns.twins()).extend(0, 0)) progress.raise_lower(progress.upper);
}

}  // namespace ged
