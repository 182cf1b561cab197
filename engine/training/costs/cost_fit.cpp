#include "engine/training/costs/cost_fit.hpp"

#include <Eigen/Cholesky>

#include "core/soft/elementary.hpp"

namespace ged {
namespace {

// Errors below the rounding of the costs are no evidence against the beliefs.
constexpr double kLeastVariance = 1e-8;
// A loss that falls by less is a tie in any statistical test.
constexpr double kLeastGain = 0.01;

double sum_of_squares(std::span<const Residual> residuals) {
  double sum = 0;
  for (const Residual& residual : residuals) sum += residual.error * residual.error;
  return sum;
}

double variance_of(std::span<const Residual> residuals) {
  return sum_of_squares(residuals) / static_cast<double>(residuals.size()) + kLeastVariance;
}

struct NormalEquations {
  Eigen::MatrixXd curvature;
  Eigen::VectorXd descent;

  void add(std::span<const Residual> residuals, double weight) {
    for (const Residual& residual : residuals) {
      poll();
      for (const auto& [i, slope] : residual.slopes) {
        descent[i] -= weight * slope * residual.error;
        for (const auto& [k, other_slope] : residual.slopes) curvature(k, i) += weight * slope * other_slope;
      }
    }
  }

  // Parameters that the step would make negative are held at 0, and the others found again.
  std::vector<double> step_from(std::span<const double> parameters, double damping) const {
    Eigen::MatrixXd matrix = curvature;
    matrix.diagonal().array() += damping;
    Eigen::VectorXd right = descent + matrix * Eigen::VectorXd::Map(parameters.data(), descent.size());
    const auto hold = [&](Eigen::Index i) {
      matrix.row(i).setZero();
      matrix.col(i).setZero();
      matrix(i, i) = 1;
      right[i] = 0;
    };
    for (Eigen::Index i = 0; i < right.size(); ++i) {
      if (parameters[i] == 0 && descent[i] < 0) hold(i);
    }
    for (;;) {
      poll();
      const Eigen::VectorXd next = matrix.ldlt().solve(right);
      Eigen::Index lowest = 0;
      if (!(next.minCoeff(&lowest) < 0)) return {next.begin(), next.end()};
      hold(lowest);
    }
  }
};

}  // namespace

std::vector<Residual> CostFit::belief_residuals(std::span<const double> parameters) const {
  std::vector<Residual> residuals;
  residuals.reserve(beliefs_.size());
  for (const auto& [weights, expected] : beliefs_)
    residuals.push_back({weighted_sum(weights, parameters) - expected, weights});
  return residuals;
}

double CostFit::loss(std::span<const double> parameters, std::span<const Residual> residuals) const {
  return static_cast<double>(residuals.size()) * portable_log(variance_of(residuals)) +
         sum_of_squares(belief_residuals(parameters));
}

void CostFit::improve(std::vector<double>& parameters, const Evaluate& evaluate, int most_steps) const {
  const Eigen::Index size = std::ssize(parameters);
  std::vector<Residual> residuals = evaluate(parameters);
  double least_loss = loss(parameters, residuals);
  double damping = 1e-3;
  for (int step = 0; step < most_steps; ++step) {
    NormalEquations equations{Eigen::MatrixXd::Zero(size, size), Eigen::VectorXd::Zero(size)};
    equations.add(residuals, 1);
    equations.add(belief_residuals(parameters), variance_of(residuals));
    std::vector<double> next = equations.step_from(parameters, damping * static_cast<double>(residuals.size()));
    std::vector<Residual> next_residuals = evaluate(next);
    const double gain = least_loss - loss(next, next_residuals);
    if (gain > 0) {
      parameters = std::move(next);
      residuals = std::move(next_residuals);
      least_loss -= gain;
    }
    if (std::abs(gain) < kLeastGain) return;
    damping = gain > 0 ? std::max(damping / 10, 1e-12) : std::max(damping * 10, 1e-4);
  }
}

}  // namespace ged
