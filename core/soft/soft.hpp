#pragma once

#include <memory>

#include "core/graph/graph.hpp"
#include "core/soft/cost_vector.hpp"

// The differentiable estimate of Wallnig et al.: BRANCH, with Sinkhorn's scaling in place of the assignment.
// Nothing here keeps state between calls, so any number of threads may use it.
namespace ged {

inline constexpr double kDefaultAlpha = 20;
inline constexpr double kDefaultBeta = 95;
inline constexpr double kMostAlphaOrBeta = 1e6;

// The larger both are, the nearer the estimate is to BRANCH's lower bound, and the less smooth.
struct Sharpness {
  double alpha = kDefaultAlpha;
  double beta = kDefaultBeta;

  // Refuses values out of range.
  void check() const;
  bool operator==(const Sharpness&) const = default;
};

// The converged soft assignment of two graphs. It must not outlive the costs.
class SoftAssignment {
 public:
  // With `reversed`, costs are those of editing `b` into `a`.
  SoftAssignment(const Graph& a, const Graph& b, const CostVector& costs, Sharpness sharpness,
                 bool reversed = false);
  ~SoftAssignment();

  double value() const;
  // kNone stands for the dummy. The weights of each real node add up to 1.
  double weight(int a_node, int b_node) const;
  // The mapping whose pairs, deletions and insertions have the least sum of 1 - weight.
  Mapping projection() const;
  // The derivative of value() by each slot of the costs. This uses up the weights.
  std::vector<double> gradient() &&;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace ged
