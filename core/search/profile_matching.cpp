#include "core/search/first_guesses.hpp"

#include <array>
#include <utility>

#include "core/bound/signature.hpp"
#include "core/interrupt.hpp"

namespace ged {
namespace {

constexpr int kQuantiles = 14;
constexpr int kMostRounds = 6;

// The node's own degree twice, and quantiles of its neighbours' degrees.
using Profile = std::array<int16_t, kQuantiles + 2>;

std::vector<Profile> profiles_of(const Graph& graph) {
  std::vector<Profile> profiles(graph.node_count());
  std::vector<int> degrees;
  for (int node = 0; node < graph.node_count(); ++node) {
    poll();
    degrees.clear();
    for (const Arc& arc : graph.arcs_of(node)) degrees.push_back(graph.degree(arc.to));
    std::ranges::sort(degrees);
    for (int i = 0; i < kQuantiles && !degrees.empty(); ++i) {
      profiles[node][i] = static_cast<int16_t>(degrees[degrees.size() * (2 * i + 1) / (2 * size_t{kQuantiles})]);
    }
    profiles[node][kQuantiles] = profiles[node][kQuantiles + 1] = static_cast<int16_t>(2 * graph.degree(node));
  }
  return profiles;
}

// Rows choose in order of how far their best column leads the second. score(row, scores) fills one row.
template <class Score>
Mapping match_greedily(int rows, int columns, Score score) {
  std::vector<int> scores(columns);
  std::vector<std::pair<int, int>> turns;
  for (int row = 0; row < rows; ++row) {
    poll();
    score(row, scores);
    int& best = *std::ranges::max_element(scores);
    const int first = std::exchange(best, INT16_MIN);
    turns.emplace_back(std::ranges::max(scores) - first, row);
  }
  std::ranges::sort(turns);
  Mapping mapping(rows);
  std::vector<char> used(columns);
  for (const auto& [lead, row] : turns) {
    poll();
    score(row, scores);
    int best = kNone;
    for (int column = 0; column < columns; ++column) {
      if (used[column] == 0 && (best == kNone || scores[column] > scores[best])) best = column;
    }
    mapping[row] = best;
    used[best] = 1;
  }
  return mapping;
}

}  // namespace

Mapping match_by_node_gains(const Problem& problem) {
  constexpr Cost kLevels = 1 << 14;
  const Cost level = problem.nodes.most_saving() / kLevels + 1;
  return match_greedily(problem.rows->node_count(), problem.columns->node_count(),
                        [&](int row, std::vector<int>& scores) {
                          for (int k = 0; k < count_of(scores); ++k)
                            scores[k] = static_cast<int>(std::max(problem.node_gain(row, k) / level, -kLevels));
                        });
}

Mapping match_by_profiles(const Problem& problem) {
  const Graph& rows = *problem.rows;
  const Graph& columns = *problem.columns;
  const auto same_label = [&](int row, int column) {
    return static_cast<int>(problem.nodes.counterpart(rows.labels[row]) == columns.labels[column]);
  };
  const std::vector<Profile> row_profiles = profiles_of(rows);
  const std::vector<Profile> column_profiles = profiles_of(columns);
  Mapping best = match_greedily(rows.node_count(), columns.node_count(), [&](int row, std::vector<int>& scores) {
    for (int k = 0; k < columns.node_count(); ++k) {
      scores[k] = kQuantiles * same_label(row, k) - absolute_difference(row_profiles[row], column_profiles[k]);
    }
  });

  Cost best_cost = problem.cost_of(best);
  for (int round = 0; round < kMostRounds; ++round) {
    Mapping next = match_greedily(rows.node_count(), columns.node_count(), [&](int row, std::vector<int>& scores) {
      for (int k = 0; k < columns.node_count(); ++k) {
        scores[k] = 2 * same_label(row, k) - std::abs(rows.degree(row) - columns.degree(k));
      }
      for (const Arc& arc : rows.arcs_of(row)) {
        const int label = problem.edges.counterpart(arc.label);
        for (const Arc& image : columns.arcs_of(best[arc.to]))
          scores[image.to] += 1 + static_cast<int>(image.label == label);
      }
    });
    const Cost cost = problem.cost_of(next);
    if (cost >= best_cost) break;
    best_cost = cost;
    best.swap(next);
  }
  return best;
}

}  // namespace ged
