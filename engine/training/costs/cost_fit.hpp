#pragma once

#include <functional>

#include "engine/training/costs/cost_parameters.hpp"

namespace ged {

// By how much a pair's distance is above its target, and the derivative of that.
struct Residual {
  double error = 0;
  Slopes slopes;
};

// The likeliest non-negative parameters, given errors of unknown variance and the beliefs, which therefore count
// for less as the errors shrink.
class CostFit {
 public:
  using Evaluate = std::function<std::vector<Residual>(std::span<const double> parameters)>;

  explicit CostFit(std::span<const CostParameters::Belief> beliefs) : beliefs_(beliefs) {}

  // What is minimised: twice the negative logarithm of the likelihood.
  double loss(std::span<const double> parameters, std::span<const Residual> residuals) const;

  // Levenberg and Marquardt's method.
  void improve(std::vector<double>& parameters, const Evaluate& evaluate, int most_steps) const;

 private:
  std::vector<Residual> belief_residuals(std::span<const double> parameters) const;

  std::span<const CostParameters::Belief> beliefs_;
};

inline double weighted_sum(const Slopes& weights, std::span<const double> parameters) {
  double sum = 0;
  for (const auto& [parameter, weight] : weights) sum += weight * parameters[parameter];
  return sum;
}

}  // namespace ged
