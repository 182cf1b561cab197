#include "core/soft/soft.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/soft/branch_costs.hpp"
#include "core/soft/elementary.hpp"
#include "core/soft/scaling.hpp"

namespace ged {

void Sharpness::check() const {
  if (!(alpha > 1 && alpha <= kMostAlphaOrBeta)) {
    throw Error(ErrorKind::bad_argument, "alpha must be above 1 and at most 1000000");
  }
  if (!(beta > 0 && beta <= kMostAlphaOrBeta)) {
    throw Error(ErrorKind::bad_argument, "beta must be above 0 and at most 1000000");
  }
}

// Rows are the branches of the first graph and columns those of the second. The side with fewer of them
// becomes the scaling's targets.
class SoftAssignment::State {
 public:
  State(const Graph& a, const Graph& b, const CostVector& costs, Sharpness sharpness, bool reversed)
      : a_nodes(a.node_count()),
        b_nodes(b.node_count()),
        slots_(costs.values().size()),
        costs_(simple(a, costs, folded_[0]), simple(b, costs, folded_[1]), costs, reversed),
        rows_(costs_.rows().dummy()),
        columns_(costs_.columns().dummy()),
        rows_are_targets_(rows_ < columns_),
        reduced_(std::min(rows_, columns_) + 1, std::max(rows_, columns_) + 1),
        scaling_(reduced_, (rows_are_targets_ ? costs_.columns() : costs_.rows()).sizes(),
                 (rows_are_targets_ ? costs_.rows() : costs_.columns()).sizes()) {
    reduce();
    // Equation 6.
    const double most_sharpness = sharpness.beta * portable_log(sharpness.alpha);
    t_follows_costs_ = sharpness.alpha * largest_ > most_sharpness;
    t_ = t_follows_costs_ ? most_sharpness / largest_ : sharpness.alpha;
    scaling_.converge(t_, t_ * largest_);
    value += scaling_.value();
  }

  double weight(int a_node, int b_node) {
    const int row = costs_.rows().branch_of(a_node);
    const int column = costs_.columns().branch_of(b_node);
    return mass(row, column) / (row < rows_ ? costs_.rows().sizes()[row] : 1) /
           (column < columns_ ? costs_.columns().sizes()[column] : 1);
  }

  std::vector<double> gradient() {
    const double variance = scaling_.differentiate();
    if (t_follows_costs_ && variance > 0) add_to_slope_of_largest(variance / (t_ * largest_));
    std::vector<double> gradient(slots_);
    costs_.pull_back([&](int row, int column) { return mass(row, column); }, gradient);
    return gradient;
  }

  const int a_nodes;
  const int b_nodes;
  double value = 0;

 private:
  static const Graph& simple(const Graph& graph, const CostVector& costs, Graph& folded) {
    if (!needs_folding(graph, costs.attributes())) return graph;
    fold(graph, costs.attributes(), folded);
    return folded;
  }

  double& reduced(int row, int column) { return rows_are_targets_ ? reduced_(row, column) : reduced_(column, row); }
  double& mass(int row, int column) {
    return rows_are_targets_ ? scaling_.mass(row, column) : scaling_.mass(column, row);
  }

  // Equations 4 and 5. Every soft assignment pays what they take off.
  void reduce() {
    Eigen::ArrayXd entries(columns_ + 1);
    Eigen::ArrayXd column_least = Eigen::ArrayXd::Constant(columns_ + 1, HUGE_VAL);
    for (int row = 0; row <= rows_; ++row) {
      poll();
      for (int column = 0; column <= columns_; ++column) entries[column] = costs_(row, column);
      const double least = entries.minCoeff();  // 0 for the dummy
      if (row < rows_) value += costs_.rows().sizes()[row] * least;
      entries -= least;
      column_least = column_least.min(entries);
      for (int column = 0; column <= columns_; ++column) reduced(row, column) = entries[column];
    }
    for (int column = 0; column < columns_; ++column)
      value += costs_.columns().sizes()[column] * column_least[column];
    for (int row = 0; row <= rows_; ++row) {
      poll();
      for (int column = 0; column <= columns_; ++column) {
        if (const double entry = reduced(row, column) -= column_least[column]; entry > largest_) {
          largest_ = entry;
          largest_at_ = {row, column};
        }
      }
    }
  }

  // The column of a row's least cost.
  int cheapest_in(int row) const {
    int best = columns_;
    for (int column = 0; column < columns_; ++column) {
      if (costs_(row, column) < costs_(row, best)) best = column;
    }
    return best;
  }

  // The largest reduced cost is a cost, less its row's least, less the same difference in another row.
  void add_to_slope_of_largest(double slope) {
    const auto [row, column] = largest_at_;
    int other_row = rows_;
    while (reduced(other_row, column) != 0) --other_row;
    mass(row, column) += slope;
    mass(row, cheapest_in(row)) -= slope;
    mass(other_row, column) -= slope;
    mass(other_row, cheapest_in(other_row)) += slope;
  }

  const size_t slots_;
  std::array<Graph, 2> folded_;
  BranchCosts costs_;
  const int rows_;
  const int columns_;
  const bool rows_are_targets_;
  Eigen::ArrayXXd reduced_;
  Scaling scaling_;
  double largest_ = 0;
  std::pair<int, int> largest_at_;
  double t_ = 0;
  bool t_follows_costs_ = false;
};

SoftAssignment::SoftAssignment(const Graph& a, const Graph& b, const CostVector& costs, Sharpness sharpness,
                               bool reversed) {
  sharpness.check();
  state_ = std::make_unique<State>(a, b, costs, sharpness, reversed);
}

SoftAssignment::~SoftAssignment() = default;

double SoftAssignment::value() const { return state_->value; }
double SoftAssignment::weight(int a_node, int b_node) const { return state_->weight(a_node, b_node); }
std::vector<double> SoftAssignment::gradient() && { return state_->gradient(); }

Mapping SoftAssignment::projection() const {
  // Coarser than the weights' accuracy, so that equal weights tie.
  constexpr double kWeightSteps = 0x1p30;
  const auto steps_of = [&](int a_node, int b_node) {
    return static_cast<int32_t>(std::lround(weight(a_node, b_node) * kWeightSteps));
  };
  const int rows = state_->a_nodes;
  const int columns = state_->b_nodes;
  std::vector<int32_t> inserted(columns);
  for (int column = 0; column < columns; ++column) inserted[column] = steps_of(kNone, column);
  std::vector<int32_t> gains;
  gains.reserve(static_cast<size_t>(rows) * columns);
  for (int row = 0; row < rows; ++row) {
    poll();
    const int32_t deleted = steps_of(row, kNone);
    for (int column = 0; column < columns; ++column)
      gains.push_back(steps_of(row, column) - deleted - inserted[column]);
  }
  Assignment assignment;
  assignment.solve(rows, columns, [&](int row, int column) {
    return static_cast<Cost>(kWeightSteps) + gains[row * columns + column];
  });
  return assignment.mapping();
}

}  // namespace ged
