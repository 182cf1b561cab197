#pragma once

#include <array>

#include "core/bound/label_tally.hpp"

namespace ged {

// The anchor-aware label set bound, LSa (Chang et al.), on the gain of a partial mapping's best completion.
// The edges from a mapped row to the undecided ones can only match edges from its image to unused columns; the
// edges among undecided rows only those among unused columns; and no more of either match than their labels allow.
//
// The bound has an anchored part, which is the gain so far and the limit on the edges at mapped rows, and which the
// caller carries from parent to child. The rest is counted here.
class AnchoredBound {
 public:
  struct Step {
    Cost anchored;
    Cost total;
  };

  void bind(const Problem& problem);

  // Rows are taken before they are mapped or deleted. Rows and columns may be given back in any order.
  void take_row(int row) { move_row(row, -1); }
  void give_back_row(int row) { move_row(row, 1); }
  void map(int row, int column);
  void unmap(int row);
  const Mapping& mapping() const { return image_; }

  // Calls visit(place, column, step) for mapping the row just taken to each unused column, then for deleting it.
  template <class Visit>
  void for_each_child(int row, Cost anchored, std::span<const int16_t> columns, Visit visit) {
    anchored -= mark_edges_of(row);
    for (int place = 0; place < count_of(columns); ++place) {
      if (preimage_[columns[place]] == kNone) visit(place, columns[place], step_to(row, columns[place], anchored));
    }
    visit(count_of(columns), kNone,
          Step{anchored, anchored + nodes_.most_gain() + most_gain(inner_rows_, inner_columns_)});
    for (const Arc& arc : problem_->rows->arcs_of(row)) label_from_row_[arc.to] = kNone;
  }

 private:
  // Counts of edges: all of them, and then by class of label. Labels that only one graph has share the last class,
  // which never matches. Others may share a class too, which only loosens the bound.
  static constexpr int kClasses = 8;
  static constexpr int kUnshared = kClasses - 1;
  using Counts = std::array<int, kClasses>;

  void move_row(int row, int change);
  void move_column(int column, int change);
  Cost most_gain(const Counts& rows, const Counts& columns) const;
  Cost mark_edges_of(int row);
  Step step_to(int row, int column, Cost anchored);

  const Problem* problem_ = nullptr;
  Cost any_edge_gain_ = 0;
  Cost equal_edge_bonus_ = 0;
  std::vector<int> row_classes_, column_classes_;  // by label
  int last_class_ = 0;                             // of shared labels
  // By node: its edges to undecided rows, or to unused columns.
  std::vector<Counts> open_at_row_, open_at_column_;
  Counts inner_rows_{}, inner_columns_{};
  LabelTally nodes_;
  Mapping image_, preimage_;
  std::vector<int> label_from_row_;
};

}  // namespace ged
