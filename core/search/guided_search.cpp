#include "core/search/solver.hpp"

#include "core/search/restricted_search.hpp"

namespace ged {
namespace {

// The beam at default effort: as wide as this much work allows, within the range of the MATA* paper.
constexpr int64_t kDefaultBeamWork = 400'000;
constexpr int64_t kNarrowestBeam = 2;
constexpr int64_t kWidestDefaultBeam = 1000;
// Keeps a search under about 100 MB at any effort.
constexpr int64_t kMostBeamStates = 2'000'000;

// The beams are the same at any effort, which only says how many of them run.
void run_beams(Progress& progress, const Candidates& candidates, double effort) {
  const int rows = progress.problem->rows->node_count();
  const Graph& columns = *progress.problem->columns;
  Mapping first_round(rows);
  for (int row = 0; row < rows; ++row) first_round[row] = candidates.of_row(row)[0];
  progress.offer(first_round);
  if (rows == 0 || progress.is_settled()) return;

  RestrictedSearch search;
  search.bind(progress, candidates);
  if (search.run(1)) return;
  const int64_t children = int64_t{rows} * (candidates.per_row + 1);
  const int64_t work = children * (4 + 2 * columns.edge_count() / columns.node_count());
  const int64_t width = std::clamp(kDefaultBeamWork / work, kNarrowestBeam, kWidestDefaultBeam);
  for (int64_t factor = 1; static_cast<double>(factor) <= effort && !progress.is_settled(); factor *= 4) {
    if (factor > 1 && children * width * factor > kMostBeamStates) return;
    if (search.run(static_cast<int>(width * factor))) return;
  }
}

// Candidates are numbered in the order that the model saw, which attributes have no part in.
Graph in_model_order(PreparedGraph& prepared, const CostModel& costs) {
  InvariantOrder workspace;
  prepared.ordered(workspace);
  Graph graph;
  renumber(prepared.given(costs.attributes()).graph(), prepared.given_numbers(), graph);
  return graph;
}

}  // namespace

void search_candidates(PreparedGraph& a, PreparedGraph& b, const CostModel& costs, const Candidates& candidates,
                       double effort, Solution& solution) {
  const bool swapped = candidates.b_gives_rows;
  const Graph rows = in_model_order(swapped ? b : a, costs);
  const Graph columns = in_model_order(swapped ? a : b, costs);
  Problem problem;
  problem.bind(rows, columns, costs, swapped);
  Progress progress;
  progress.start(problem);
  progress.upper = solution.upper;
  progress.raise_lower(std::max(solution.doubled_lower / 2, Tallies().lower_bound(problem)));
  run_beams(progress, candidates, effort);

  solution.doubled_lower = 2 * progress.lower;
  if (progress.upper < solution.upper) solution.take(progress, a, b, swapped, true);
}

}  // namespace ged
