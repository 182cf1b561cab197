#include "engine/training/costs/cost_learning.hpp"

#include <cmath>
#include <utility>

#include "core/cost/costs_json.hpp"
#include "core/graph/codec.hpp"
#include "core/search/solver.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

using LabelledPair = std::tuple<std::string, std::string, double>;

constexpr const char* kPlantedConstants =
    R"({"edge_del":0.8,"edge_ins":1.1,"edge_sub":0.35,"node_del":1.5,"node_ins":2.25,"node_sub":2.0})";

std::vector<LabelledPair> pairs_under(const char* planted, int count, double factor = 1) {
  const CostModel costs = read_costs_json(planted);
  Random random(1);
  Solver solver;
  std::vector<LabelledPair> pairs;
  for (int i = 0; i < count; ++i) {
    PreparedGraph a(small_graph(random, 5));
    PreparedGraph b(small_graph(random, 5));
    pairs.emplace_back(encode(a.graph()), encode(b.graph()),
                       factor * costs.to_distance(solver.exact(a, b, costs).upper));
  }
  return pairs;
}

CostLearner::Result learn_from(std::span<const LabelledPair> pairs, const CostLearner::Options& options) {
  CostLearner learner(options);
  for (const auto& [a, b, target] : pairs) learner.add(a, b, target);
  double progress = 0;
  CostLearner::Result result = learner.run([&](double done) { EXPECT_LE(std::exchange(progress, done), done); });
  EXPECT_EQ(progress, 1);
  return result;
}

TEST(CostLearning, RecoversPlantedConstants) {
  const auto result = learn_from(pairs_under(kPlantedConstants, 150), {.per_label = false});
  EXPECT_EQ(write_costs_json(result.costs), kPlantedConstants);
  EXPECT_LT(result.held_out.rmse, 1e-9);
  EXPECT_GT(result.held_out_unit.rmse, 0.5);
}

TEST(CostLearning, RecoversPlantedTablesAndZeros) {
  const char* planted = R"({"node_labels": {"2": {"del": 2.5, "ins": 0.5, "sub": {"1": 0.3}}},
                            "edge_labels": {"1": {"sub": {"2": 0}}}, "edge_ins": 1.5})";
  const auto result = learn_from(pairs_under(planted, 400), {});
  const auto& learned = result.costs.nodes.labels.at("2");
  EXPECT_EQ(learned.del, 2.5);
  EXPECT_EQ(learned.ins, 0.5);
  EXPECT_EQ(learned.sub.at("1"), 0.3);
  EXPECT_EQ(result.costs.edges.labels.at("1").sub.at("2"), 0);
  EXPECT_LT(result.held_out.rmse, 0.01);
}

TEST(CostLearning, TakesTargetsOnAnyScale) {
  for (const double factor : {1e-7, 1e6}) {
    const auto result = learn_from(pairs_under(kPlantedConstants, 100, factor), {.per_label = false});
    EXPECT_NEAR(result.costs.nodes.ins / factor, 2.25, 1e-9);
  }
}

TEST(CostLearning, KeepsCostsValidWhenTargetsAreNoise) {
  std::vector<LabelledPair> pairs = pairs_under("{}", 100);
  Random random(2);
  for (auto& [a, b, target] : pairs) target = random.below(2) * 100 / (1 + target);
  const auto result = learn_from(pairs, {.symmetric = true});
  const RealCosts costs = read_costs_json(write_costs_json(result.costs)).given();
  EXPECT_EQ(costs.nodes.del, costs.nodes.ins);
  for (const auto& [label, entry] : costs.edges.labels) EXPECT_EQ(entry.del, entry.ins);
}

TEST(CostLearning, DependsOnTheSeedButNotOnOrderOrThreads) {
  std::vector<LabelledPair> pairs = pairs_under(kPlantedConstants, 120);
  for (auto& [a, b, target] : pairs) target += static_cast<double>(a.size() % 3);
  const auto first = learn_from(pairs, {.pairs = 50});
  EXPECT_EQ(first.pairs_seen, 120);
  EXPECT_EQ(first.training_pairs, 40);
  std::ranges::reverse(pairs);
  EXPECT_EQ(write_costs_json(learn_from(pairs, {.threads = 3, .pairs = 50}).costs), write_costs_json(first.costs));
  EXPECT_NE(write_costs_json(learn_from(pairs, {.seed = 1, .pairs = 50}).costs), write_costs_json(first.costs));
}

TEST(CostLearning, RefusesWhatItCannotLearnFrom) {
  const auto is_refused = [](std::string_view cause, const std::vector<LabelledPair>& pairs) {
    return fails_with(ErrorKind::bad_argument, cause, [&] { learn_from(pairs, {}); });
  };
  EXPECT_TRUE(is_refused("no pairs", {}));
  EXPECT_TRUE(is_refused("above 0", pairs_under("{}", 5, 0)));
  for (const double factor : {-1.0, 1e10, HUGE_VAL})
    EXPECT_TRUE(is_refused("between 0", pairs_under("{}", 5, factor)));
}

}  // namespace
}  // namespace ged::test
