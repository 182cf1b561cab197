#pragma once

#include "core/search/candidates.hpp"
#include "core/soft/soft.hpp"

namespace ged {

inline constexpr double kDefaultEffort = 1;
inline constexpr double kMostEffort = 1e6;

enum class Method {
  // These find an edit path, so their values are never below the true distance.
  automatic,   // the portfolio of searches; with a model, then one dive through its candidates
  branch,      // BRANCH's assignment
  projection,  // of the soft assignment
  mata,        // the restricted search among a model's candidates
  exact,
  // These are estimates.
  soft,
  predict,
};

// What is asked of a pair of graphs, in a function call, an index scan or a job. It owns neither the costs nor
// the source of candidates.
struct Measure {
  const CostModel* costs = &kUnitCosts;
  Method method = Method::automatic;
  double effort = kDefaultEffort;
  // The cost of the path is divided by the rebuild cost: that of deleting one graph and inserting the other.
  bool relative = false;
  const CandidateSource* candidates = nullptr;
  int top_k = kDefaultTopK;
  Sharpness sharpness = {};

  bool operator==(const Measure&) const = default;

  // Raises if a number is out of range.
  void check_ranges() const;
  // Raises if an option is set that the method would ignore.
  void check_options_apply(bool has_model) const;

  // The value of a path. It never falls as the cost rises.
  double value_of(Cost cost, Cost rebuild_cost) const {
    if (!relative) return costs->to_distance(cost);
    return rebuild_cost == 0
               ? 0
               : static_cast<double>(std::min(cost, rebuild_cost)) / static_cast<double>(rebuild_cost);
  }
  // The greatest cost whose value is at most the one given; -1 if that is negative.
  Cost greatest_cost(double value, Cost rebuild_cost) const;
};

// From the `method` argument of a function or a job, and the `measure` argument of a job.
Method method_named(std::string_view method, bool has_model, std::string_view measure = "approx");

}  // namespace ged
