#include "core/search/portfolio.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "core/search/plain_search.hpp"
#include "core/search/profile_matching.hpp"
#include "core/search/refine_and_extend.hpp"
#include "core/search/seed_and_extend.hpp"
#include "core/search/small_search.hpp"

namespace ged {
namespace {

constexpr int64_t kUnlimited = int64_t{1} << 62;
constexpr int64_t kMostExtendedBudget = 20'000'000;
constexpr int64_t kMostAnnealingBudget = 200'000'000;
// From here on an exact search keeps its tree instead of starting again with wider beams.
constexpr int kLastRestart = 3;
// Up to this size branching settles even a dense pair sooner than annealing would end.
constexpr int kSmallGraph = 12;
// Above this size one beam seldom gets a whole near pair right, and growing from seeds does.
constexpr int kLargeGraph = 100;

constexpr int kAnnealingRuns = 4;
constexpr Annealer::Heat kFromScratch{1200, 150};
constexpr Annealer::Heat kFromBest{200, 50};

int64_t grown(int64_t work, int round) {
  return work << std::min(2 * round, std::countl_zero(static_cast<uint64_t>(work)) - 4);
}

// Cooling starts on the scale of the largest gain, and has to go on until it reaches that of the small costs.
// The bound stays loose on that scale, so more is left to the beam.
SearchPlan for_wide_costs(SearchPlan plan, int round, const Problem& problem, Cost small_cost) {
  constexpr int kSweepsPerHalving = 6;
  const Cost range = std::max(problem.nodes.most_saving(), problem.edges.most_saving()) / small_cost;
  const int extra_sweeps = kSweepsPerHalving * static_cast<int>(std::bit_width(static_cast<uint64_t>(range / 16)));
  plan.root.sweeps += extra_sweeps;
  plan.branch.sweeps += extra_sweeps;
  plan.root_width = plan.branch_width = std::max(plan.root_width, 8 << std::min(2 * round, 14));
  return plan;
}

}  // namespace

void Portfolio::run(Progress& progress, Operand& rows, Operand& columns, Cost small_cost, double effort) {
  progress_ = &progress;
  rows_ = &rows;
  columns_ = &columns;
  small_cost_ = small_cost;
  until_settled_ = effort == kUntilSettled;
  progress.raise_lower(tallies_.lower_bound(*progress.problem));
  try_first_guesses();
  // Without rows the one mapping is the best.
  if (rows.graph().node_count() == 0) progress.raise_lower(progress.upper);
  if (progress.is_settled()) return;

  choose_searches();
  // At least 1, so that the first search starts.
  budget_ = until_settled_ ? tuning_->most_proof_work
                           : 1 + static_cast<int64_t>(effort * static_cast<double>(default_budget()));
  for (int round = 0; allow(kUnlimited); ++round) {
    if (!relaxation_leads_ || (is_large() && round > 0)) anneal(round);
    branch(round);
  }
}

bool Portfolio::is_large() const { return rows_->graph().node_count() > kLargeGraph; }

// These run at any effort, so that there is always a mapping.
void Portfolio::try_first_guesses() {
  // In invariant order this pairs nodes by falling degree, and is exact for isomorphic graphs.
  by_degree_.resize(rows_->graph().node_count());
  std::iota(by_degree_.begin(), by_degree_.end(), 0);
  progress_->offer(by_degree_);
  if (!progress_->is_settled() && is_large()) {
    Mapping from_seeds = seed_and_extend(rows_->graph(), columns_->graph());
    progress_->offer(from_seeds);
  }
  const Graph& rows = rows_->graph();
  const bool may_be_near = progress_->lower <= progress_->problem->rebuild_cost / 12;
  if (!progress_->is_settled() && may_be_near && is_mesh_like(rows) && is_mesh_like(columns_->graph()))
    refine_and_extend(*progress_);
  if (!progress_->is_settled() && rows.node_count() > kSmallGraph && progress_->problem->prices_attributes) {
    Mapping from_nodes = match_by_node_gains(*progress_->problem);
    progress_->offer(from_nodes);
  }
  if (!progress_->is_settled() && rows.node_count() > kSmallGraph &&
      2 * rows.edge_count() > 3 * rows.node_count()) {
    Mapping from_profiles = match_by_profiles(*progress_->problem);
    progress_->offer(from_profiles);
  }
}

// The relaxation is nearly tight on sparse graphs; on dense ones it is both weak and dear.
void Portfolio::choose_searches() {
  const Problem& problem = *progress_->problem;
  const Graph& rows = rows_->graph();
  const Graph& columns = columns_->graph();
  const bool is_sparse = 2 * rows.edge_count() <= 5 * rows.node_count() && columns.max_degree <= 12;
  narrow_is_bound_ = wide_is_bound_ = annealer_is_bound_ = false;
  narrow_fits_ = relaxation_fits(problem, sizeof(int16_t));
  relaxation_leads_ = narrow_fits_ && (is_sparse || (until_settled_ && columns.node_count() <= kSmallGraph));
  branching_work_ = 82 * sweep_work(problem) + 4500 * int64_t{rows.node_count()};
  const int64_t moves = 20 * int64_t{rows.node_count()} * std::min(columns.node_count(), 64);
  annealing_work_ = std::min(moves * (24 + 4 * rows.edge_count() / rows.node_count()), kMostAnnealingBudget);
}

// Larger molecules go wrong in more places at once, so they get more than the first round.
int64_t Portfolio::default_budget() const {
  if (!relaxation_leads_) return annealing_work_;
  const int64_t rows = rows_->graph().node_count();
  const int64_t extended = branching_work_ * std::min<int64_t>(rows * rows, 2100) / 600;
  return std::max(branching_work_, std::min(extended, kMostExtendedBudget)) * 8 / 5;
}

bool Portfolio::allow(int64_t work) {
  progress_->work_limit = progress_->work + std::min(work, budget_ - progress_->work);
  return !progress_->should_stop();
}

void Portfolio::anneal(int round) {
  const int64_t work = grown(annealing_work_, relaxation_leads_ ? round - 1 : round);
  if (!allow(work)) return;
  if (!std::exchange(annealer_is_bound_, true)) annealer_.bind(*progress_, *rows_, *columns_);
  for (int run = 0; run < kAnnealingRuns; ++run) {
    const bool polishes = run == 0 && (round == 0 || is_large()) && !progress_->mapping.empty();
    annealer_.run(polishes ? progress_->mapping : by_degree_, work / kAnnealingRuns,
                  polishes ? kFromBest : kFromScratch);
  }
}

const SearchPlan& Portfolio::plan_for(int round) const {
  if (round > 0) return tuning_->proof;
  const int columns = columns_->graph().node_count();
  return columns <= kSmallGraph ? tuning_->small : columns <= 2 * kLanes ? tuning_->quick : tuning_->large;
}

// A depth-first search seldom revisits its first choices. Short runs that each start elsewhere do.
void Portfolio::dive(int64_t work) {
  SearchPlan plan = tuning_->quick;
  plan.noise = 400;
  const int64_t end = progress_->work + work;
  while (progress_->work < end && allow(3 * branching_work_)) narrow_.run(plan, false);
}

void Portfolio::branch(int round) {
  const bool is_final = until_settled_ && round >= kLastRestart;
  // At the default effort, the first round leaves a little for the second, whose root is tighter.
  const int64_t first_work =
      until_settled_ ? branching_work_ : default_budget() - std::min(default_budget() / 2, branching_work_ * 6 / 5);
  const int64_t work = relaxation_leads_ ? grown(first_work, round) : grown(annealing_work_, round) / 2;
  const bool is_affordable = relaxation_leads_ || is_final || (round > 0 && 4 * work >= branching_work_);
  const SearchPlan& plan = plan_for(relaxation_leads_ ? round : round / 2);

  bool needs_wide = false;
  if (narrow_fits_ && is_affordable && allow(work)) {
    if (!std::exchange(narrow_is_bound_, true)) narrow_.bind(*progress_, *rows_, *columns_);
    // Rounded gains serve unless rounding hides a whole cost. Where they leave many ties, wide lanes end a proof
    // sooner.
    const Cost resolution = narrow_.resolution();
    needs_wide = resolution > 1 && (round > (until_settled_ ? kLastRestart : 0) || 4 * resolution > small_cost_);
    const int64_t share = needs_wide ? work / 2 : work;
    const bool dives = relaxation_leads_ && !until_settled_ && round >= 2;
    if (dives) dive(share / 2);
    if (allow(is_final && resolution == 1 ? kUnlimited : dives ? share / 2 : share))
      narrow_.run(plan, until_settled_);
  }
  if ((needs_wide || until_settled_) && columns_->graph().node_count() <= kMostSmallSearchNodes) {
    if (allow(until_settled_ ? kUnlimited : work)) small_search(*progress_, *columns_);
    return;
  }
  if (needs_wide && relaxation_fits(*progress_->problem, sizeof(int64_t)) && allow(work)) {
    if (!std::exchange(wide_is_bound_, true)) wide_.bind(*progress_, *rows_, *columns_);
    wide_.run(for_wide_costs(plan, round, *progress_->problem, small_cost_), until_settled_);
  }
  // Costs of very different sizes blunt the relaxation, but not a search that only adds them up.
  if ((needs_wide || !narrow_fits_) && allow(work / 2)) plain_search(*progress_, *columns_);
}

}  // namespace ged
