#include "core/bound/branch.hpp"

#include <map>

#include "core/interrupt.hpp"

namespace ged {
namespace {

// Nodes with the same edge labels around them share a star, so each pair of stars is solved once.
struct Stars {
  std::vector<std::vector<int>> labels;  // sorted
  std::vector<int> star_of;

  explicit Stars(const Graph& graph) {
    std::map<std::vector<int>, int> numbers;
    std::vector<int> around;
    for (int node = 0; node < graph.node_count(); ++node) {
      poll();
      around.clear();
      for (const Arc& arc : graph.arcs_of(node)) around.push_back(arc.label);
      std::ranges::sort(around);
      const auto [entry, is_new] = numbers.try_emplace(around, count_of(labels));
      if (is_new) labels.push_back(around);
      star_of.push_back(entry->second);
    }
  }
};

}  // namespace

Cost star_gain(const Problem& problem, std::span<const int> row, std::span<const int> column,
               Assignment& assignment) {
  const LabelCosts& costs = problem.edges;
  if (!costs.is_constant()) {
    return assignment.solve(count_of(row), count_of(column),
                            [&](int i, int k) { return costs.saving(row[i], column[k]); });
  }
  // Both dictionaries are sorted, so counterparts rise with the row's labels.
  int equal = 0;
  auto next = column.begin();
  for (const int label : row) {
    const int counterpart = costs.counterpart(label);
    while (next != column.end() && *next < counterpart) ++next;
    if (next != column.end() && *next == counterpart) {
      ++equal;
      ++next;
    }
  }
  const int others = std::min(count_of(row), count_of(column)) - equal;
  return equal * costs.most_saving() + others * std::max<Cost>(0, costs.most_relabelling_saving());
}

BranchResult solve_branch(const Problem& problem) {
  const Stars rows(*problem.rows);
  const Stars columns(*problem.columns);
  Assignment assignment;
  std::vector<Cost> gains;
  gains.reserve(rows.labels.size() * columns.labels.size());
  for (const auto& row : rows.labels) {
    for (const auto& column : columns.labels) {
      poll();
      gains.push_back(star_gain(problem, row, column, assignment));
    }
  }
  const Cost doubled_gain =
      assignment.solve(problem.rows->node_count(), problem.columns->node_count(), [&](int i, int k) {
        return 2 * problem.node_gain(i, k) + gains[rows.star_of[i] * columns.labels.size() + columns.star_of[k]];
      });
  return {2 * problem.rebuild_cost - doubled_gain, assignment.mapping()};
}

}  // namespace ged
