#include "core/mata/guided_solver.hpp"

namespace ged::mata {
namespace {

// The beam at default effort: as wide as this much work allows, within the paper's range.
constexpr int64_t kDefaultBeamWork = 400'000;
constexpr int64_t kNarrowestBeam = 2;
constexpr int64_t kWidestDefaultBeam = 1000;
// Keeps a search under about 100 MB at any effort.
constexpr int64_t kMostBeamStates = 2'000'000;

// Up to here an exact search takes seconds at worst.
bool is_small(const Graph& graph) {
  return graph.node_count() <= 12 || graph.node_count() + graph.edge_count() <= 36;
}

bool is_unrestricted(const Graph& graph, int top_k) { return top_k >= graph.node_count() && is_small(graph); }

}  // namespace

const Solution& GuidedSolver::solve(Solver& model_free, PreparedGraph& a, PreparedGraph& b, const Measure& measure,
                                    const FindCandidates& find_candidates) {
  const CostModel& costs = *measure.costs;
  // With every pair a candidate and no beam, A* finds the exact distance, which the exact search does sooner.
  if (is_unrestricted(a.graph(), measure.top_k) && is_unrestricted(b.graph(), measure.top_k))
    return model_free.exact(a, b, costs);
  if (measure.method == Method::automatic) {
    const Solution& found = model_free.approximate(a, b, costs, measure.effort);
    if (found.doubled_lower == 2 * found.upper) return found;
    solution_ = found;
  } else {
    solution_ = {0, kInfiniteCost, {}};
  }
  // After the model-free search the wide beams take several times as long, and were never seen to gain anything.
  improve(a, b, costs, find_candidates(), measure.method == Method::mata ? measure.effort : 0);
  return solution_;
}

void GuidedSolver::improve(PreparedGraph& a, PreparedGraph& b, const CostModel& costs, const Candidates& candidates,
                           double effort) {
  const bool swapped = candidates.b_gives_rows;
  // Candidates are numbered in the order that the network saw, which attributes have no part in.
  const auto pose = [&](PreparedGraph& prepared, Graph& graph) {
    prepared.ordered(invariant_order_);
    renumber(prepared.given(costs.attributes()).graph(), prepared.given_numbers(), graph);
  };
  pose(swapped ? b : a, rows_);
  pose(swapped ? a : b, columns_);
  problem_.bind(rows_, columns_, costs, swapped);
  progress_.start(problem_);
  progress_.upper = solution_.upper;
  progress_.raise_lower(std::max(solution_.doubled_lower / 2, tallies_.lower_bound(problem_)));
  search(candidates, effort);

  solution_.doubled_lower = 2 * progress_.lower;
  if (progress_.upper == solution_.upper) return;
  solution_.upper = progress_.upper;
  solution_.mapping.assign(a.graph().node_count(), kNone);
  for (int row = 0; row < rows_.node_count(); ++row) {
    const int column = progress_.mapping[row];
    if (column != kNone)
      solution_.mapping[a.given_number(swapped ? column : row)] = b.given_number(swapped ? row : column);
  }
}

// The beams are the same at any effort, which only says how many of them run.
void GuidedSolver::search(const Candidates& candidates, double effort) {
  const int rows = problem_.rows->node_count();
  Mapping first_round(rows);
  for (int row = 0; row < rows; ++row) first_round[row] = candidates.of_row(row)[0];
  progress_.offer(first_round);
  if (rows == 0 || progress_.is_settled()) return;

  search_.bind(progress_, candidates);
  if (search_.run(1)) return;
  const int64_t children = int64_t{rows} * (candidates.per_row + 1);
  const int64_t work = children * (4 + 2 * problem_.columns->edge_count() / problem_.columns->node_count());
  const int64_t width = std::clamp(kDefaultBeamWork / work, kNarrowestBeam, kWidestDefaultBeam);
  for (int64_t factor = 1; static_cast<double>(factor) <= effort && !progress_.is_settled(); factor *= 4) {
    if (factor > 1 && children * width * factor > kMostBeamStates) return;
    if (search_.run(static_cast<int>(width * factor))) return;
  }
}

}  // namespace ged::mata
