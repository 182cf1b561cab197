#include "engine/training/similarity/weight_model.hpp"

#include <cmath>

#include "core/soft/elementary.hpp"

namespace ged::similarity {
namespace {

// Chosen by cross-validation over the targets that the shipped costs are trained on. Each further context makes a
// search slower. The scales are where training starts.
constexpr std::pair<std::string_view, double> kContexts[] = {
    {"label ring aromatic degree hydrogens neighbours", 0.8},
    {"label ring aromatic neighbours neighbours", 0.4},
    {"ring degree neighbours neighbours", 0.3},
};
constexpr double kFirstPower = 2;
// As shares of the heaviest weight. These are not learned: the soft distance sees too little of what edges cost,
// and real distances ranked equally well from 0.14 to 0.4.
constexpr double kNodeCost = 0.02;
constexpr double kEdgeCost = 0.2;

// Rarer types share one weight. The count is also added to every type's, so that rarity is not lost in the noise.
constexpr int kLeastListedCount = 8;
constexpr size_t kMostListedTypes = 500;

constexpr double kSharedRate = 0.03;
constexpr double kFactorRate = 0.3;
// At each step a factor gives back this much of its logarithm.
constexpr double kFactorDecay = 0.002;
constexpr double kStep = 0.02;

struct Census {
  std::map<std::string, int> counts;
  int total = 0;

  double rarity(int count) const {
    return portable_log((total + 2.0 * kLeastListedCount) / (count + kLeastListedCount)) /
           portable_log((total + 2.0 * kLeastListedCount) / kLeastListedCount);
  }
};

Census take_census(const Compounds& compounds, const Context& context) {
  std::map<Type, std::pair<int, std::string>> types;
  Census census;
  Typer typer;
  for (const Compound& compound : compounds.all) {
    typer.start(compound.graph);
    for (int node = 0; const Type type : typer.types_in(context)) {
      if (auto& [count, name] = types[type]; ++count == kLeastListedCount) name = typer.name_of(context, node);
      ++node;
      ++census.total;
    }
  }
  std::vector<std::pair<int, std::string>> common;
  for (const auto& [type, counted] : types) {
    if (counted.first >= kLeastListedCount) common.push_back(counted);
  }
  std::ranges::sort(common, std::greater());
  common.resize(std::min(common.size(), kMostListedTypes));
  for (const auto& [count, name] : common) census.counts[name] = count;
  return census;
}

}  // namespace

WeightModel::WeightModel(const Compounds& training) {
  RealCosts shape;
  shape.nodes = {2 * kNodeCost, kNodeCost, kNodeCost, {}};
  shape.edges = {kEdgeCost, kEdgeCost, kEdgeCost, {}};
  std::map<std::string_view, Census> censuses;
  for (const auto& [name, scale] : kContexts) {
    censuses[name] = take_census(training, Context(name, Context::Of::nodes));
    auto& types = shape.nodes.contexts[std::string(name)].types;
    for (const auto& [type, count] : censuses[name].counts) types[type] = 1;
    listed_types_ += count_of(types);
  }
  costs_ = CostVector(shape);

  for (const auto& [name, first_scale] : kContexts) {
    const Census& census = censuses[name];
    const auto& slots = costs_.node_slots().contexts.find(name)->second;
    const int scale = add_shared(portable_log(first_scale));
    const int power = add_shared(kFirstPower);
    weights_.push_back({slots.other, scale, power, portable_log(census.rarity(kLeastListedCount / 2))});
    for (const auto& [type, slot] : slots.types)
      weights_.push_back({slot, scale, power, portable_log(census.rarity(census.counts.at(type)))});
  }
  update_costs();
}

int WeightModel::add_shared(double value) {
  shared_.push_back({value});
  return count_of(shared_) - 1;
}

void WeightModel::update_costs() {
  const std::span<double> values = costs_.values();
  double heaviest = 0;
  for (const Weight& weight : weights_) {
    const double logarithm =
        shared_[weight.scale].value + shared_[weight.power].value * weight.log_rarity + weight.log_factor;
    heaviest = std::max(heaviest, values[weight.slot] = portable_exp(std::clamp(logarithm, -30.0, 30.0)));
  }
  for (const Weight& weight : weights_) values[weight.slot] /= heaviest;
}

void WeightModel::descend(std::span<const double> gradient, double pace) {
  constexpr double kSlopeMemory = 0.9;
  constexpr double kMostFactorStep = 0.2;
  std::vector<double> slopes(shared_.size());
  for (Weight& weight : weights_) {
    const double by_logarithm = gradient[weight.slot] * costs_.values()[weight.slot];
    slopes[weight.scale] += by_logarithm;
    slopes[weight.power] += by_logarithm * weight.log_rarity;
    weight.log_factor -= pace * (std::clamp(kFactorRate * by_logarithm, -kMostFactorStep, kMostFactorStep) +
                                 kFactorDecay * weight.log_factor);
  }
  ++steps_;
  for (size_t i = 0; i < shared_.size(); ++i) {
    Shared& shared = shared_[i];
    shared.slope = kSlopeMemory * shared.slope + (1 - kSlopeMemory) * slopes[i];
    shared.squared_slope += (slopes[i] * slopes[i] - shared.squared_slope) / steps_;
    shared.value -= pace * kSharedRate * shared.slope / (std::sqrt(shared.squared_slope) + 1e-12);
  }
  update_costs();
}

RealCosts WeightModel::rounded_costs() const {
  std::vector<double> rounded(costs_.values().begin(), costs_.values().end());
  for (double& value : rounded) value = std::round(value / kStep) / (1 / kStep);
  return costs_.shaped(rounded);
}

}  // namespace ged::similarity
