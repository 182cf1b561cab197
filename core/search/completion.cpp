#include "core/search/completion.hpp"

namespace ged {

Cost Completion::complete(const Problem& problem, Mapping& mapping, Cost offset) {
  rows_.clear();
  for (int row = 0; row < count_of(mapping); ++row) {
    if (mapping[row] == kNone) rows_.push_back(row);
  }
  if (rows_.empty()) return 0;
  invert(mapping, problem.columns->node_count(), inverse_);
  columns_.clear();
  for (int column = 0; column < count_of(inverse_); ++column) {
    if (inverse_[column] == kNone) columns_.push_back(column);
  }

  if (problem.nodes.is_constant()) {
    match_equal_labels_first(problem, mapping);
  } else {
    assignment_.solve(count_of(rows_), count_of(columns_),
                      [&](int i, int k) { return problem.node_gain(rows_[i], columns_[k]); });
    for (int i = 0; i < count_of(rows_); ++i) {
      if (const int k = assignment_.mapping()[i]; k != kNone) mapping[rows_[i]] = columns_[k];
    }
  }
  Cost gain = 0;
  for (const int row : rows_) gain += mapping[row] == kNone ? 0 : problem.node_gain(row, mapping[row]) - offset;
  return gain;
}

// Optimal while all equal labels gain the same, and all different ones the same but no more.
void Completion::match_equal_labels_first(const Problem& problem, Mapping& mapping) {
  for (const int row : rows_) {
    const int label = problem.nodes.counterpart(problem.rows->labels[row]);
    const auto found =
        std::ranges::find(columns_, label, [&](int column) { return problem.columns->labels[column]; });
    if (found == columns_.end()) continue;
    mapping[row] = *found;
    *found = columns_.back();
    columns_.pop_back();
  }
  if (problem.nodes.least_saving() < 0) return;
  for (const int row : rows_) {
    if (mapping[row] != kNone || columns_.empty()) continue;
    mapping[row] = columns_.back();
    columns_.pop_back();
  }
}

}  // namespace ged
