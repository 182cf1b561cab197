// Tunes one search plan of core/search/tuning.hpp with an evolution strategy, and prints it.
//
// usage: tune PLAN GENERATIONS FILE...
// A file has costs on its first line, and then two lines of JSON for each pair. The score counts work, not time, so
// a run gives the same result on any machine.
#include <cmath>
#include <fstream>
#include <future>
#include <iostream>
#include <numeric>
#include <random>

#include "core/cost/costs_json.hpp"
#include "core/formats/json.hpp"
#include "core/search/solver.hpp"

namespace {

using namespace ged;

constexpr int kOffspring = 12;
constexpr int kParents = 4;
// Each generation draws new pairs from each file, until they have taken this much work.
constexpr int64_t kSampleWork = 40'000'000;
// A proof that takes longer counts as this long, and is left out of the samples.
constexpr int64_t kMostProofWork = 12'000'000;

struct PairSet {
  CostModel costs;
  std::vector<std::pair<Graph, Graph>> pairs;
  double value_per_doubling = 0;  // what twice the work takes off the mean value
};

struct Parameter {
  int* value;
  int least;
  int most;
  double step;  // 0: a share of the value
};

std::vector<Parameter> parameters_of(SearchPlan& plan) {
  std::vector<Parameter> all{{&plan.root.first_arc_price, 0, 1000, 60},
                             {&plan.root.first_slot_price, 0, 1000, 40},
                             {&plan.first_width, 1, 64, 0},
                             {&plan.root_width, 4, 1000, 0},
                             {&plan.branch_width, 4, 1000, 0},
                             {&plan.degree_weight, 1, 200, 0},
                             {&plan.best_chance, 0, 100, 10},
                             {&plan.chance_reach, 2, 1000, 0},
                             {&plan.noise, 1, 1000, 0},
                             {&plan.polishing_reach, 0, 4000, 100}};
  for (Schedule* schedule : {&plan.root, &plan.branch, &plan.polish}) {
    all.insert(all.end(), {{&schedule->sweeps, 2, 200, 0},
                           {&schedule->first_heat, 8, 1500, 0},
                           {&schedule->cooling, 500, 1024, 14},
                           {&schedule->momentum, 0, 1000, 30},
                           {&schedule->column_momentum, 0, 1000, 40},
                           {&schedule->overshoot, 0, 1500, 80},
                           {&schedule->bias, 0, 4000, 250},
                           {&schedule->column_bias, 0, 400, 15}});
  }
  return all;
}

PairSet read_pairs(const char* path) {
  std::ifstream file(path);
  std::string a;
  std::string b;
  std::getline(file, a);
  PairSet set{read_costs_json(a), {}};
  while (std::getline(file, a) && std::getline(file, b)) set.pairs.emplace_back(parse_json(a), parse_json(b));
  return set;
}

class Tuner {
 public:
  Tuner(std::string_view plan, std::vector<PairSet> sets)
      : plan_(plan == "proof"   ? &Tuning::proof
              : plan == "large" ? &Tuning::large
                                : &Tuning::quick),
        sets_(std::move(sets)) {
    for (PairSet& set : sets_) proves() ? keep_short_proofs(set) : weigh_work(set);
    mean_.resize(parameters_of(start_.*plan_).size());
  }

  // Moves the mean to that of its best offspring, which come in opposite pairs.
  void evolve(double spread) {
    draw_samples();
    std::vector<std::vector<double>> offspring(kOffspring, mean_);
    for (int child = 0; child < kOffspring; child += 2) {
      for (size_t i = 0; i < mean_.size(); ++i) {
        const double change = spread * std::normal_distribution()(random_);
        offspring[child][i] += change;
        offspring[child + 1][i] -= change;
      }
    }
    std::vector<std::future<double>> scores;
    scores.reserve(kOffspring);
    for (const auto& child : offspring)
      scores.push_back(std::async(std::launch::async, [&] { return score(tuning_at(child)); }));
    std::vector<std::pair<double, int>> ranked;
    ranked.reserve(kOffspring);
    for (auto& found : scores) ranked.emplace_back(found.get(), count_of(ranked));
    std::ranges::sort(ranked);
    std::ranges::fill(mean_, 0);
    for (const auto& [unused, child] : std::span(ranked).first(kParents)) {
      for (size_t i = 0; i < mean_.size(); ++i) mean_[i] += offspring[child][i] / kParents;
    }
  }

  void print() const {
    const SearchPlan plan = tuning_at(mean_).*plan_;
    for (const auto& [name, s] : {std::pair("root", plan.root), {"branch", plan.branch}, {"polish", plan.polish}}) {
      std::printf(
          ".%s = {.sweeps = %d, .first_heat = %d, .cooling = %d, .momentum = %d, .column_momentum = %d, "
          ".overshoot = %d, .bias = %d, .column_bias = %d, .first_arc_price = %d, .first_slot_price = %d}, ",
          name, s.sweeps, s.first_heat, s.cooling, s.momentum, s.column_momentum, s.overshoot, s.bias,
          s.column_bias, s.first_arc_price, s.first_slot_price);
    }
    std::printf(
        ".polishing_reach = %d, .first_width = %d, .root_width = %d, .branch_width = %d, .degree_weight = %d, "
        ".best_chance = %d, .chance_reach = %d, .noise = %d\n",
        plan.polishing_reach, plan.first_width, plan.root_width, plan.branch_width, plan.degree_weight,
        plan.best_chance, plan.chance_reach, plan.noise);
    std::fflush(stdout);
  }

 private:
  struct Outcome {
    double value;
    double work;
  };

  bool proves() const { return plan_ == &Tuning::proof; }

  Outcome solve(Solver& solver, const PairSet& set, size_t pair, double effort = 1) const {
    PreparedGraph a(set.pairs[pair].first);
    PreparedGraph b(set.pairs[pair].second);
    const Cost cost =
        (proves() ? solver.exact(a, b, set.costs) : solver.approximate(a, b, set.costs, effort)).upper;
    return {set.costs.to_distance(cost), static_cast<double>(solver.work())};
  }

  void keep_short_proofs(PairSet& set) const {
    Solver solver(start_);
    for (size_t pair = set.pairs.size(); pair-- > 0;) {
      const double work = solve(solver, set, pair).work;
      if (work >= kMostProofWork || work < kMostProofWork / 20.0)
        set.pairs.erase(set.pairs.begin() + static_cast<ptrdiff_t>(pair));
    }
  }

  void weigh_work(PairSet& set) const {
    Solver solver(start_);
    Outcome low{};
    Outcome high{};
    for (size_t pair = 0; pair < set.pairs.size(); ++pair) {
      for (const auto& [total, effort] : {std::pair(&low, 0.7), std::pair(&high, 1.5)}) {
        const auto [value, work] = solve(solver, set, pair, effort);
        *total = {total->value + value, total->work + work};
      }
    }
    set.value_per_doubling = (low.value - high.value) / count_of(set.pairs) / std::log2(high.work / low.work);
  }

  void draw_samples() {
    const Tuning tuning = tuning_at(mean_);
    Solver solver(tuning);
    samples_.assign(sets_.size(), {});
    for (size_t i = 0; i < sets_.size(); ++i) {
      for (double work = 0; work < kSampleWork; work += solve(solver, sets_[i], samples_[i].back()).work)
        samples_[i].push_back(random_() % sets_[i].pairs.size());
    }
  }

  // In doublings of the work.
  double score(const Tuning& tuning) const {
    Solver solver(tuning);
    double total = 0;
    for (size_t i = 0; i < sets_.size(); ++i) {
      Outcome sum{};
      for (const size_t pair : samples_[i]) {
        const auto [value, work] = solve(solver, sets_[i], pair);
        sum = {sum.value + value, sum.work + (proves() ? std::log2(work) : work)};
      }
      const int pairs = count_of(samples_[i]);
      total += proves() ? sum.work / pairs : sum.value / pairs / sets_[i].value_per_doubling + std::log2(sum.work);
    }
    return total;
  }

  // A point says by how many steps each parameter is from the start.
  Tuning tuning_at(const std::vector<double>& point) const {
    Tuning tuning = start_;
    for (auto steps = point.begin(); const auto [value, least, most, step] : parameters_of(tuning.*plan_)) {
      const double moved = step == 0 ? *value * std::pow(1.25, *steps) : *value + step * *steps;
      *value = std::clamp(static_cast<int>(std::lround(moved)), least, most);
      ++steps;
    }
    return tuning;
  }

  Tuning start_{.most_proof_work = kMostProofWork};
  SearchPlan Tuning::*plan_;
  std::vector<PairSet> sets_;
  std::vector<std::vector<size_t>> samples_;
  std::vector<double> mean_;
  std::mt19937_64 random_{1};  // NOLINT: a run is meant to be repeatable
};

}  // namespace

int main(int count, char** arguments) {
  if (count < 4) {
    std::cerr << "usage: tune quick|large|proof GENERATIONS FILE...\n";
    return 2;
  }
  std::vector<PairSet> sets;
  std::ranges::transform(arguments + 3, arguments + count, std::back_inserter(sets), read_pairs);
  Tuner tuner(arguments[1], std::move(sets));
  for (int generation = 0, generations = std::stoi(arguments[2]); generation < generations; ++generation) {
    tuner.evolve(1 - 0.6 * generation / generations);
    if (generation % 10 == 9) tuner.print();
  }
}
