#include "engine/training/similarity/learning.hpp"

#include "core/error.hpp"
#include "core/soft/elementary.hpp"
#include "core/soft/soft.hpp"
#include "engine/training/similarity/ranking.hpp"
#include "engine/training/similarity/weight_model.hpp"
#include "threads/parallel.hpp"

namespace ged::similarity {
namespace {

constexpr int kMostAnchors = 2400;
constexpr int kLeastSteps = 60;
constexpr int kAnchorsPerStep = 8;
constexpr size_t kRivals = 12;
// A neighbour that is farther by 0.05 is picked e times less often.
constexpr double kSelectivity = 20;

// The soft distance over the rebuild cost, and its gradient.
struct Relative {
  double value = 0;
  std::vector<double> gradient;

  Relative(const Graph& a, const Graph& b, const CostVector& costs) {
    SoftAssignment between(a, b, costs, {});
    SoftAssignment deleting(a, Graph(), costs, {});
    SoftAssignment inserting(Graph(), b, costs, {});
    const double rebuild_cost = std::max(deleting.value() + inserting.value(), 1e-9);
    value = between.value() / rebuild_cost;
    gradient = std::move(between).gradient();
    const std::vector<double> of_a = std::move(deleting).gradient();
    const std::vector<double> of_b = std::move(inserting).gradient();
    for (size_t slot = 0; slot < gradient.size(); ++slot)
      gradient[slot] = (gradient[slot] - value * (of_a[slot] + of_b[slot])) / rebuild_cost;
  }
};

// Of the chance that the anchor picks a rival that is unlike it.
std::vector<double> gradient_at(int anchor, std::span<const int> rivals, const Compounds& compounds,
                                const CostVector& costs) {
  std::vector<Relative> distances;
  std::vector<double> odds;
  double all = 0;
  double like = 0;
  for (const int rival : rivals) {
    const Relative& distance = distances.emplace_back(compounds.graph(anchor), compounds.graph(rival), costs);
    all += odds.emplace_back(portable_exp(-kSelectivity * std::min(distance.value, 2.0)));
    like += compounds.are_alike(anchor, rival) ? odds.back() : 0;
  }
  std::vector<double> gradient(costs.values().size());
  for (size_t i = 0; i < rivals.size(); ++i) {
    const double slope =
        kSelectivity * odds[i] / all * (static_cast<int>(compounds.are_alike(anchor, rivals[i])) - like / all);
    for (size_t slot = 0; slot < gradient.size(); ++slot) gradient[slot] += slope * distances[i].gradient[slot];
  }
  return gradient;
}

}  // namespace

Learned learn_costs(const Compounds& training, int threads, const std::function<void(double)>& report) {
  WeightModel model(training);
  const std::vector<std::vector<int>> rivals = list_rivals(training, std::min(training.size(), kMostAnchors),
                                                           CostModel(model.rounded_costs()), kRivals, threads);
  std::vector<int> anchors;
  for (int anchor = 0; anchor < count_of(rivals); ++anchor) {
    if (!rivals[anchor].empty()) anchors.push_back(anchor);
  }
  if (anchors.size() < 2) {
    throw Error(ErrorKind::bad_argument, "no compound has both another that is like it and one that is not",
                "Give at least two classes with several compounds each, or activities with a tolerance.");
  }

  const int steps = std::max(kLeastSteps, count_of(anchors) / kAnchorsPerStep);
  for (int step = 0; step < steps; ++step) {
    std::array<std::vector<double>, kAnchorsPerStep> gradients;
    parallel_for(threads, gradients.size(), [&](size_t i) {
      const int anchor = anchors[(step * gradients.size() + i) % anchors.size()];
      gradients[i] = gradient_at(anchor, rivals[anchor], training, model.costs());
    });
    std::vector<double> sum(gradients[0].size());
    for (const std::vector<double>& gradient : gradients)
      std::ranges::transform(sum, gradient, sum.begin(), std::plus());
    model.descend(sum, 1 - static_cast<double>(step) / steps);
    report(static_cast<double>(step + 1) / steps);
  }
  return {model.rounded_costs(), model.listed_types()};
}

}  // namespace ged::similarity
