#include "core/bound/anchored_bound.hpp"

#include "core/interrupt.hpp"

namespace ged {

void AnchoredBound::bind(const Problem& problem) {
  problem_ = &problem;
  const Graph& rows = *problem.rows;
  const Graph& columns = *problem.columns;
  any_edge_gain_ = std::max<Cost>(0, problem.edges.most_relabelling_saving());
  equal_edge_bonus_ = problem.edges.most_saving() - any_edge_gain_;

  row_classes_.assign(rows.edge_names.size(), kUnshared);
  column_classes_.assign(columns.edge_names.size(), kUnshared);
  int shared = 0;
  for (int label = 0; label < rows.edge_names.size(); ++label) {
    const int counterpart = problem.edges.counterpart(label);
    if (counterpart == kNone) continue;
    // An edge is counted at both its ends, so its class must be the same from either.
    const int first = rows.unoriented(label);
    row_classes_[label] = column_classes_[counterpart] =
        first == label ? 1 + shared++ % (kUnshared - 1) : row_classes_[first];
  }
  last_class_ = std::min(shared, kUnshared - 1);
  const auto count_edges = [](const Graph& graph, const std::vector<int>& classes, std::vector<Counts>& open) {
    open.assign(graph.node_count(), {});
    Counts inner{};
    for (const Edge& edge : graph.edges) {
      poll();
      for (Counts* counts : {&open[edge.low], &open[edge.high], &inner}) {
        ++(*counts)[0];
        ++(*counts)[classes[edge.label]];
      }
    }
    return inner;
  };
  inner_rows_ = count_edges(rows, row_classes_, open_at_row_);
  inner_columns_ = count_edges(columns, column_classes_, open_at_column_);

  nodes_.reset(problem.nodes, columns.node_names.size());
  for (const int label : rows.labels) nodes_.count_row(label, 1);
  for (const int label : columns.labels) nodes_.count_column(label, 1);
  image_.assign(rows.node_count(), kNone);
  preimage_.assign(columns.node_count(), kNone);
  label_from_row_.assign(rows.node_count(), kNone);
}

void AnchoredBound::move_row(int row, int change) {
  for (int kind = 0; kind < kClasses; ++kind) inner_rows_[kind] += change * open_at_row_[row][kind];
  for (const Arc& arc : problem_->rows->arcs_of(row)) {
    open_at_row_[arc.to][0] += change;
    open_at_row_[arc.to][row_classes_[arc.label]] += change;
  }
  nodes_.count_row(problem_->rows->labels[row], change);
}

void AnchoredBound::move_column(int column, int change) {
  for (int kind = 0; kind < kClasses; ++kind) inner_columns_[kind] += change * open_at_column_[column][kind];
  for (const Arc& arc : problem_->columns->arcs_of(column)) {
    open_at_column_[arc.to][0] += change;
    open_at_column_[arc.to][column_classes_[arc.label]] += change;
  }
  nodes_.count_column(problem_->columns->labels[column], change);
}

void AnchoredBound::map(int row, int column) {
  if (column == kNone) return;
  image_[row] = column;
  preimage_[column] = row;
  move_column(column, -1);
}

void AnchoredBound::unmap(int row) {
  const int column = image_[row];
  if (column == kNone) return;
  image_[row] = preimage_[column] = kNone;
  move_column(column, 1);
}

Cost AnchoredBound::most_gain(const Counts& rows, const Counts& columns) const {
  int equal = 0;
  for (int kind = 1; kind <= last_class_; ++kind) equal += std::min(rows[kind], columns[kind]);
  return std::min(rows[0], columns[0]) * any_edge_gain_ + equal * equal_edge_bonus_;
}

// Returns how far the limits at the row's mapped neighbours have fallen by taking it.
Cost AnchoredBound::mark_edges_of(int row) {
  Cost fall = 0;
  for (const Arc& arc : problem_->rows->arcs_of(row)) {
    if (image_[arc.to] == kNone) continue;
    label_from_row_[arc.to] = arc.label;
    const Counts& left = open_at_row_[arc.to];
    const Counts& available = open_at_column_[image_[arc.to]];
    const int kind = row_classes_[arc.label];
    fall += left[0] < available[0] ? any_edge_gain_ : 0;
    fall += kind != kUnshared && left[kind] < available[kind] ? equal_edge_bonus_ : 0;
  }
  return fall;
}

AnchoredBound::Step AnchoredBound::step_to(int row, int column, Cost anchored) {
  anchored += problem_->node_gain(row, column) + most_gain(open_at_row_[row], open_at_column_[column]);
  for (const Arc& arc : problem_->columns->arcs_of(column)) {
    const int anchor = preimage_[arc.to];
    if (anchor == kNone) continue;
    if (label_from_row_[anchor] != kNone) anchored += problem_->edge_gain(label_from_row_[anchor], arc.label);
    const Counts& left = open_at_row_[anchor];
    const Counts& available = open_at_column_[arc.to];
    const int kind = column_classes_[arc.label];
    anchored -= available[0] <= left[0] ? any_edge_gain_ : 0;
    anchored -= kind != kUnshared && available[kind] <= left[kind] ? equal_edge_bonus_ : 0;
  }
  Counts inner = inner_columns_;
  for (int kind = 0; kind < kClasses; ++kind) inner[kind] -= open_at_column_[column][kind];
  const int label = problem_->columns->labels[column];
  nodes_.count_column(label, -1);
  const Cost of_nodes = nodes_.most_gain();
  nodes_.count_column(label, 1);
  return {anchored, anchored + of_nodes + most_gain(inner_rows_, inner)};
}

}  // namespace ged
