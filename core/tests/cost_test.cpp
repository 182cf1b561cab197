#include <cmath>

#include "core/cost/edit_path.hpp"
#include "core/graph/canonical.hpp"
#include "core/graph/codec.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

CostModel with_node_sub(double cost, double others = 1) {
  return {{cost, others, others, {}}, {others, others, others, {}}};
}

Mapping random_mapping(Random& random, const Graph& a, const Graph& b) {
  Mapping mapping;
  for (int node = 0; node < a.node_count(); ++node) {
    const int image = random.below(b.node_count() + 1) - 1;
    mapping.push_back(std::ranges::count(mapping, image) == 0 ? image : kNone);
  }
  return mapping;
}

TEST(CostModel, AddsDecimalsExactly) {
  for (int cents = 1; cents < 1000; ++cents) {
    const CostModel model = with_node_sub(cents / 100.0);
    const Cost three = 3 * model.nodes().sub;
    ASSERT_EQ(model.to_distance(three), 3 * cents / 100.0);
    ASSERT_EQ(model.greatest_within(3 * cents / 100.0), three);
    ASSERT_EQ(model.greatest_within(std::nextafter(3 * cents / 100.0, 0)), three - 1);
  }
}

TEST(CostModel, KeepsThirdsWithinTheirSum) {
  const CostModel model = with_node_sub(2.0 / 3);
  EXPECT_GE(model.greatest_within(2), 3 * model.nodes().sub);
}

TEST(CostModel, TakesAnyThreshold) {
  EXPECT_EQ(kUnitCosts.greatest_within(-0.5), -1);
  EXPECT_EQ(kUnitCosts.greatest_within(INFINITY), kInfiniteCost);
  EXPECT_EQ(with_node_sub(0, 0).to_distance(0), 0);
  EXPECT_GE(with_node_sub(0, 0).greatest_within(0), 0);
  EXPECT_TRUE(fails_with(ErrorKind::bad_argument, "NaN", [] { kUnitCosts.greatest_within(NAN); }));
}

TEST(CostModel, RefusesCostsThatItCannotAddUp) {
  EXPECT_TRUE(fails_with(ErrorKind::limit_exceeded, "above the limit", [] { with_node_sub(1e13); }));
  EXPECT_TRUE(fails_with(ErrorKind::limit_exceeded, "too fine", [] { with_node_sub(1e-20); }));
}

TEST(EditPath, CostsWhatTheMappingDoesAndEndsAtTheSecondGraph) {
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    SCOPED_TRACE(i);
    const Graph a = small_graph(random, 7);
    const Graph b = small_graph(random, 7);
    const Costs costs = random_costs(random);
    const Mapping mapping = random_mapping(random, a, b);
    Problem problem;
    const CostModel model = costs.model();
    problem.bind(a, b, model);
    const std::vector<Edit> path = edit_path(problem, mapping);
    Cost total = 0;
    for (const Edit& edit : path) total += edit.cost;
    ASSERT_EQ(total, problem.cost_of(mapping));
    ASSERT_NEAR(costs.model().to_distance(total), mapping_cost(a, b, costs, mapping), kTolerance);
    ASSERT_EQ(encode(apply_edits(problem, mapping, 0)), encode(a));
    ASSERT_EQ(encode(canonical_form(apply_edits(problem, mapping, path.size()))), encode(canonical_form(b)));
  }
}

TEST(EditPath, TakesOneEditAtEachStep) {
  Random random(2);
  for (int i = 0; i < 30; ++i) {
    const Graph a = small_graph(random, 4);
    const Graph b = small_graph(random, 4);
    const Mapping mapping = random_mapping(random, a, b);
    Problem problem;
    problem.bind(a, b, kUnitCosts);
    for (size_t step = 0; step < edit_path(problem, mapping).size(); ++step) {
      ASSERT_EQ(brute_force(apply_edits(problem, mapping, step), apply_edits(problem, mapping, step + 1), {}), 1);
    }
  }
}

}  // namespace
}  // namespace ged::test
