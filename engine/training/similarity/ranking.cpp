#include "engine/training/similarity/ranking.hpp"

#include <cmath>
#include <numeric>

#include "core/search/evaluator.hpp"
#include "threads/parallel.hpp"

namespace ged::similarity {
namespace {

constexpr size_t kNeighbours = 10;
constexpr int kMostQueries = 400;

// By rising distance.
using Ranked = std::vector<std::pair<double, int>>;

// All up to the distance of the tenth.
Ranked nearest_to(int query, const Compounds& compounds, const CostModel& costs) {
  Evaluator evaluator;
  evaluator.aim(encode(compounds.graph(query)), {.costs = &costs, .relative = true});
  Ranked bounds;
  for (int other = 0; other < compounds.size(); ++other) {
    Screening screening;
    evaluator.cascade().screen(compounds.graph(other), HUGE_VAL, kShortRelaxation, screening);
    if (other != query) bounds.emplace_back(screening.lower, other);
  }
  std::ranges::sort(bounds);

  Ranked nearest;
  for (const auto& [lower, other] : bounds) {
    const double limit = nearest.size() < kNeighbours ? HUGE_VAL : nearest[kNeighbours - 1].first;
    if (lower > limit) break;
    Screening screening{lower, kShortRelaxation};
    if (const std::optional<double> distance =
            evaluator.value_up_to(encode(compounds.graph(other)), limit, screening))
      nearest.emplace(std::ranges::upper_bound(nearest, std::pair(*distance, other)), *distance, other);
  }
  return nearest;
}

double share_for(int query, const Compounds& compounds, const CostModel& costs) {
  const Ranked nearest = nearest_to(query, compounds, costs);
  const size_t places = std::min(kNeighbours, nearest.size());
  const double last = nearest[places - 1].first;
  double nearer = 0;
  double tied = 0;
  double like_nearer = 0;
  double like_tied = 0;
  for (const auto& [distance, other] : nearest) {
    if (distance > last) break;
    ++(distance < last ? nearer : tied);
    (distance < last ? like_nearer : like_tied) += static_cast<int>(compounds.are_alike(query, other));
  }
  return (like_nearer + (static_cast<double>(places) - nearer) * like_tied / tied) / static_cast<double>(places);
}

}  // namespace

double share_of_like_neighbours(const Compounds& compounds, const CostModel& costs, int threads) {
  std::vector<double> shares(std::min(compounds.size(), kMostQueries));
  parallel_for(threads, shares.size(),
               [&](size_t query) { shares[query] = share_for(static_cast<int>(query), compounds, costs); });
  return std::accumulate(shares.begin(), shares.end(), 0.0) / static_cast<double>(shares.size());
}

std::vector<std::vector<int>> list_rivals(const Compounds& compounds, int first_compounds, const CostModel& costs,
                                          size_t count, int threads) {
  std::vector<std::vector<int>> rivals(first_compounds);
  parallel_for(threads, rivals.size(), [&](size_t number) {
    const auto anchor = static_cast<int>(number);
    ContextBound bound;
    bound.build(compounds.graph(anchor), costs);
    std::array<Ranked, 2> by_likeness;
    for (int other = 0; other < compounds.size(); ++other) {
      const auto [lower, rebuild_cost] = bound.compare(compounds.graph(other));
      const double distance = static_cast<double>(lower) / static_cast<double>(std::max<Cost>(rebuild_cost, 1));
      if (other != anchor)
        by_likeness[static_cast<int>(compounds.are_alike(anchor, other))].emplace_back(distance, other);
    }
    if (by_likeness[0].empty() || by_likeness[1].empty()) return;
    for (Ranked& ranked : by_likeness) {
      std::ranges::sort(ranked);
      for (size_t i = 0; i < std::min(count / 2, ranked.size()); ++i) rivals[anchor].push_back(ranked[i].second);
    }
  });
  return rivals;
}

}  // namespace ged::similarity
