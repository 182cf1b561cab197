#include "engine/training/costs/cost_learning.hpp"

#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/search/solver.hpp"
#include "engine/training/costs/cost_fit.hpp"
#include "threads/parallel.hpp"

namespace ged {
namespace {

using Example = CostLearner::Example;
using Examples = std::span<const Example* const>;

constexpr double kMostTarget = 1e9;
constexpr double kLeastMeanTarget = 1e-9;
constexpr size_t kLeastPairsToHoldOut = 25;
constexpr int kPairsPerThreadBetweenReports = 64;

// A blurred assignment feels every cost, also one that no cheapest path pays yet. A sharp one is nearer the truth.
constexpr Sharpness kSoftStages[] = {{3, 95}, {8, 95}};
constexpr int kStepsPerSoftStage = 6;
constexpr int kMostCalibrations = 12;
constexpr int kStepsPerCalibration = 40;
// Calibration ends once a round gains less than this in loss for each pair: about 0.1% of the error.
constexpr double kLeastGainPerPair = 0.002;

std::vector<std::string> commonest(const std::map<std::string, int64_t>& counts, int most) {
  // A table for the only label would repeat the constants.
  if (counts.size() < 2) return {};
  std::vector<std::pair<int64_t, std::string_view>> ranked;
  ranked.reserve(counts.size());
  for (const auto& [label, count] : counts) ranked.emplace_back(-count, label);
  const auto end = ranked.begin() + std::min(most, count_of(ranked));
  std::ranges::partial_sort(ranked, end);
  std::vector<std::string> labels;
  for (auto entry = ranked.begin(); entry != end; ++entry) labels.emplace_back(entry->second);
  return labels;
}

CostParameters parameters_for(Examples examples, const CostLearner::Options& options) {
  std::map<std::string, int64_t> nodes;
  std::map<std::string, int64_t> edges;
  Graph graph;
  for (const Example* example : options.per_label ? examples : Examples()) {
    for (const std::string* encoded : {&example->a, &example->b}) {
      poll();
      decode(*encoded, graph);
      for (const int label : graph.labels) ++nodes[std::string(graph.node_names[label])];
      for (const Edge& edge : graph.edges) ++edges[std::string(graph.edge_names[edge.label])];
    }
  }
  return {commonest(nodes, CostLearner::kMostNodeLabels), commonest(edges, CostLearner::kMostEdgeLabels),
          options.symmetric};
}

// To four digits of the largest: short to read, and within what a CostModel can add up.
std::vector<double> rounded_costs(std::span<const double> parameters, double unit) {
  const double largest = std::clamp(std::ranges::max(parameters) * unit, 1e-15, 1e12);
  double up = 1;
  double down = 1;
  while (largest * up < 1e3) up *= 10;
  while (largest / down >= 1e4) down *= 10;
  std::vector<double> costs;
  costs.reserve(parameters.size());
  for (const double parameter : parameters)
    costs.push_back(std::round(std::min(parameter * unit, largest) * up / down) * down / up);
  return costs;
}

void drop_repeats_of_constants(EditCosts<double>& costs) {
  for (auto& [label, entry] : costs.labels) {
    if (entry.del == costs.del) entry.del.reset();
    if (entry.ins == costs.ins) entry.ins.reset();
    std::erase_if(entry.sub, [&](const auto& own) { return own.second == costs.sub; });
    std::erase_if(entry.implied, [&sub = entry.sub](const std::string& other) { return !sub.contains(other); });
  }
}

// One run of the learner. Parameters and errors are in a unit that makes the best uniform cost 1.
class CostTraining {
 public:
  CostTraining(Examples training, Examples held_out, const CostLearner::Options& options,
               const CostLearner::Report& report)
      : training_(training),
        held_out_(held_out),
        report_(report),
        threads_(options.threads),
        layout_(parameters_for(training, options)),
        fit_(layout_.beliefs()),
        parameters_(layout_.size(), 1),
        known_paths_(training.size()) {}

  void run(CostLearner::Result& result) {
    find_unit();
    result.held_out_unit = errors_of(real_residuals(held_out_));
    for (const Sharpness sharpness : kSoftStages) {
      fit_.improve(
          parameters_, [&](auto parameters) { return soft_residuals(parameters, sharpness); }, kStepsPerSoftStage);
    }
    calibrate(result);
    result.held_out = errors_of(real_residuals(held_out_));
    result.parameters = layout_.size();
    result.costs = real_costs();
    drop_repeats_of_constants(result.costs.nodes);
    drop_repeats_of_constants(result.costs.edges);
  }

 private:
  // Calls find(a, b) for each example, which gives its distance and slopes.
  template <class Find>
  std::vector<Residual> residuals_of(Examples examples, double work_per_pair, Find find) {
    // Were every stage to take all its steps.
    const double most_work = count_of(training_) * (kMostCalibrations + 3.5);
    const int block = kPairsPerThreadBetweenReports * threads_;
    std::vector<Residual> residuals(examples.size());
    for (int first = 0; first < count_of(examples); first += block) {
      const int count = std::min(block, count_of(examples) - first);
      parallel_for(threads_, count, [&](size_t i) {
        const Example& example = *examples[first + i];
        PreparedGraph a;
        PreparedGraph b;
        a.load(example.a);
        b.load(example.b);
        residuals[first + i] = find(a, b);
        residuals[first + i].error -= example.target / unit_;
      });
      work_ += count * work_per_pair;
      report_(std::min(work_ / most_work, 1.0));
    }
    return residuals;
  }

  std::vector<Residual> soft_residuals(std::span<const double> parameters, Sharpness sharpness) {
    const CostVector costs = layout_.costs_at(parameters);
    return residuals_of(training_, 0.07, [&](PreparedGraph& a, PreparedGraph& b) {
      SoftAssignment assignment(a.graph(), b.graph(), costs, sharpness);
      const double value = assignment.value();
      return Residual{value, layout_.slopes_of(std::move(assignment).gradient())};
    });
  }

  RealCosts real_costs() const {
    const CostVector costs = layout_.costs_at(rounded_costs(parameters_, unit_));
    return costs.shaped(costs.values());
  }

  // Of ged_approx. The slopes are the counts of its path's edits.
  std::vector<Residual> real_residuals(Examples examples) {
    const CostModel costs(real_costs());
    return residuals_of(examples, 1, [&](PreparedGraph& a, PreparedGraph& b) {
      thread_local Solver solver;
      const Solution& solution = solver.approximate(a, b, costs, kDefaultEffort);
      Problem problem;
      problem.bind(a.graph(), b.graph(), costs);
      return Residual{costs.to_distance(solution.upper) / unit_,
                      layout_.counts_of(edit_path(problem, solution.mapping))};
    });
  }

  void remember_paths(std::span<const Residual> residuals) {
    for (size_t i = 0; i < residuals.size(); ++i) {
      if (std::ranges::count(known_paths_[i], residuals[i].slopes) == 0)
        known_paths_[i].push_back(residuals[i].slopes);
    }
  }

  // A distance is the least of its paths' costs, so the cheapest known path stands in for it between searches.
  std::vector<Residual> known_path_residuals(std::span<const double> parameters) const {
    std::vector<Residual> residuals(training_.size());
    for (size_t i = 0; i < residuals.size(); ++i) {
      const auto cost_of = [&](const Slopes& counts) { return weighted_sum(counts, parameters); };
      const Slopes& cheapest = *std::ranges::min_element(known_paths_[i], {}, cost_of);
      residuals[i] = {cost_of(cheapest) - training_[i]->target / unit_, cheapest};
    }
    return residuals;
  }

  void find_unit() {
    const std::vector<Residual> residuals = real_residuals(training_);
    remember_paths(residuals);
    double products = 0;
    double squares = 0;
    for (size_t i = 0; i < residuals.size(); ++i) {
      const double edits = weighted_sum(residuals[i].slopes, parameters_);
      products += edits * training_[i]->target;
      squares += edits * edits;
    }
    if (!(products > kLeastMeanTarget * squares)) {
      throw Error(ErrorKind::bad_argument, "no pair of different graphs has a target above 0 to learn from",
                  "Targets must average 1e-9 or more for each edit.");
    }
    unit_ = products / squares;
  }

  // The soft distance estimates a lower bound, so it needs too high costs to reach the targets, most of all for
  // edges. Alternately finds real paths under the costs and fits the costs to the paths.
  void calibrate(CostLearner::Result& result) {
    std::vector<double> best;
    double least_loss = HUGE_VAL;
    for (int stalls = 0;; ++result.rounds) {
      const std::vector<Residual> residuals = real_residuals(training_);
      remember_paths(residuals);
      if (result.rounds == 0) result.uncalibrated = errors_of(residuals);
      const double loss = fit_.loss(parameters_, residuals);
      stalls = loss < least_loss - kLeastGainPerPair * count_of(training_) ? 0 : stalls + 1;
      if (loss < least_loss) {
        least_loss = loss;
        best = parameters_;
        result.training = errors_of(residuals);
      }
      if (stalls == 2 || result.rounds == kMostCalibrations) break;
      const std::vector<double> searched = rounded_costs(parameters_, unit_);
      fit_.improve(
          parameters_, [&](auto parameters) { return known_path_residuals(parameters); }, kStepsPerCalibration);
      if (rounded_costs(parameters_, unit_) == searched) break;
    }
    parameters_ = best;
  }

  CostLearner::Errors errors_of(std::span<const Residual> residuals) const {
    double squares = 0;
    double sizes = 0;
    for (const Residual& residual : residuals) {
      squares += residual.error * residual.error;
      sizes += std::abs(residual.error);
    }
    const double count = std::max(1, count_of(residuals));
    return {unit_ * std::sqrt(squares / count), unit_ * sizes / count};
  }

  Examples training_;
  Examples held_out_;
  const CostLearner::Report& report_;
  int threads_;
  CostParameters layout_;
  CostFit fit_;
  std::vector<double> parameters_;
  std::vector<std::vector<Slopes>> known_paths_;  // for each training pair
  double unit_ = 1;
  double work_ = 0;  // in searches
};

}  // namespace

CostLearner::CostLearner(const Options& options) : options_(options) {
  if (options.pairs < 1 || options.pairs > kMostPairs) {
    throw Error(ErrorKind::bad_argument, "pairs must be between 1 and " + std::to_string(kMostPairs));
  }
}

void CostLearner::add(std::string_view encoded_a, std::string_view encoded_b, double target) {
  if (!(target >= 0 && target <= kMostTarget)) {
    throw Error(ErrorKind::bad_argument, "a target distance must be between 0 and 1e9");
  }
  ++seen_;
  const uint64_t rank = mix(mix(mix(mix(options_.seed) + hash_text(encoded_a)) + hash_text(encoded_b)) +
                            std::bit_cast<uint64_t>(target));
  if (rank >= least_dropped_) return;
  if (!sample_.insert({rank, std::string(encoded_a), std::string(encoded_b), target}).second) return;
  bytes_ += encoded_a.size() + encoded_b.size();
  while (count_of(sample_) > options_.pairs || (bytes_ > kMostSampleBytes && sample_.size() > 1)) {
    const auto dropped = sample_.extract(std::prev(sample_.end()));
    bytes_ -= dropped.value().a.size() + dropped.value().b.size();
    least_dropped_ = dropped.value().rank;
  }
}

CostLearner::Result CostLearner::run(const Report& report) const {
  if (sample_.empty()) throw Error(ErrorKind::bad_argument, "there are no pairs to learn from");
  std::vector<const Example*> examples;
  examples.reserve(sample_.size());
  for (const Example& example : sample_) examples.push_back(&example);

  Result result;
  result.pairs_seen = seen_;
  result.held_out_pairs = examples.size() < kLeastPairsToHoldOut ? 0 : count_of(examples) / 5;
  result.training_pairs = count_of(examples) - result.held_out_pairs;
  CostTraining(Examples(examples).first(result.training_pairs), Examples(examples).last(result.held_out_pairs),
               options_, report)
      .run(result);
  report(1);
  return result;
}

}  // namespace ged
