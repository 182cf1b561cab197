#include <cmath>

#include "core/search/exact_searches.hpp"
#include "core/search/solver.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

// Runs one search by itself, to its end, and returns the cost that it proved least.
template <class Search>
Cost settle(const Graph& a, const Graph& b, const CostModel& costs, Search search) {
  PreparedGraph rows(a);
  PreparedGraph columns(b);
  Problem problem;
  problem.bind(rows.graph(), columns.graph(), costs);
  Progress progress;
  progress.start(problem);
  progress.upper = problem.rebuild_cost;
  progress.work_limit = INT64_MAX;
  search(progress, rows.given(), columns.given());
  EXPECT_TRUE(progress.is_settled());
  return progress.upper;
}

void search_plainly(Progress& progress, Operand& /*rows*/, Operand& columns) { plain_search(progress, columns); }

template <class Lane>
void branch_weakly(Progress& progress, Operand& rows, Operand& columns) {
  BranchAndBound<Lane> search;
  search.bind(progress, rows, columns);
  search.run(weak_plan(1), false);
}

// Proofs round such costs down, and must notice when that favours another mapping.
TEST(Exact, NodeCostsOffTheStepOfEdgesChangeNoValue) {
  Random random(11);
  Solver solver;
  for (const double relabelling : {5.5, 4.1, 4.9}) {
    const CostModel model({relabelling, relabelling / 2, relabelling / 2, {}}, {0.825, 0.825, 0.825, {}});
    for (int i = 0; i < 25; ++i) {
      SCOPED_TRACE(i);
      PreparedGraph a(random_graph(random, {8, 12, 2, 1}));
      PreparedGraph b(random_graph(random, {13, 22, 3, 1}));
      const Cost expected = settle(a.graph(), b.graph(), model, search_plainly);
      ASSERT_EQ(solver.exact(a, b, model).upper, expected);
      ASSERT_TRUE(solver.within(a, b, model, expected));
      ASSERT_FALSE(solver.within(a, b, model, expected - 1));
    }
  }
}

TEST(Exact, EqualsBruteForceUnderRandomCosts) {
  Random random(1);
  Solver solver;
  for (int i = 0; i < 1200; ++i) {
    SCOPED_TRACE(i);
    PreparedGraph a(small_graph(random, i % 10 == 0 ? 6 : 5));
    PreparedGraph b(small_graph(random, i % 10 == 0 ? 6 : 5));
    const Costs costs = random_costs(random);
    const CostModel model = costs.model();
    const double expected = brute_force(a.graph(), b.graph(), costs);
    const Solution solution = solver.exact(a, b, model);
    ASSERT_NEAR(model.to_distance(solution.upper), expected, kTolerance);
    ASSERT_NEAR(mapping_cost(a.graph(), b.graph(), costs, solution.mapping), expected, kTolerance);
    ASSERT_EQ(solution.doubled_lower, 2 * solution.upper);
    ASSERT_EQ(solver.approximate(a, b, model, 0).upper, solution.upper);
    ASSERT_EQ(settle(a.graph(), b.graph(), model, search_plainly), solution.upper);
    const auto search_small = [](Progress& progress, Operand& /*rows*/, Operand& columns) {
      small_search(progress, columns);
    };
    if (a.graph().node_count() <= b.graph().node_count()) {
      ASSERT_EQ(settle(a.graph(), b.graph(), model, search_small), solution.upper);
    }
    const Cost distance = solution.upper;
    ASSERT_TRUE(solver.within(a, b, model, distance));
    ASSERT_FALSE(distance > 0 && solver.within(a, b, model, distance - 1));
  }
}

TEST(Exact, SearchesAgreeBeyondTheReachOfBruteForce) {
  Random random(2);
  Solver solver;
  for (int i = 0; i < 150; ++i) {
    SCOPED_TRACE(i);
    const Shape shape{7, 3 + random.below(16), 1 + random.below(3), 1 + random.below(2)};
    PreparedGraph a(i % 2 == 0 ? random_graph(random, shape) : molecule(random, 7));
    PreparedGraph b(i % 2 == 0 ? random_graph(random, shape) : molecule(random, 6 + random.below(3)));
    const CostModel model = random_costs(random).model();
    const Cost expected = settle(a.graph(), b.graph(), model, search_plainly);
    ASSERT_EQ(solver.exact(a, b, model).upper, expected);
    ASSERT_EQ(settle(a.graph(), b.graph(), model, branch_weakly<int64_t>), expected);
    ASSERT_EQ(settle(a.graph(), b.graph(), kUnitCosts, branch_weakly<int16_t>),
              settle(a.graph(), b.graph(), kUnitCosts, search_plainly));
  }
}

TEST(Exact, DecidesNearPairsAsThePlainSearchDoes) {
  Random random(3);
  Solver solver;
  for (int i = 0; i < 60; ++i) {
    SCOPED_TRACE(i);
    PreparedGraph a(molecule(random, 12 + i));
    PreparedGraph b(edited(random, a.graph(), 3));
    const Cost distance = solver.exact(a, b, kUnitCosts).upper;
    ASSERT_LE(distance, 3);
    ASSERT_TRUE(solver.within(b, a, kUnitCosts, distance));
    ASSERT_FALSE(distance > 0 && solver.within(b, a, kUnitCosts, distance - 1));
    const auto from_above = [&](Progress& progress, Operand& rows, Operand& columns) {
      progress.upper = distance + 1;
      search_plainly(progress, rows, columns);
    };
    const bool is_smaller = a.graph().node_count() <= b.graph().node_count();
    if (i < 30) {
      ASSERT_EQ(settle((is_smaller ? a : b).graph(), (is_smaller ? b : a).graph(), kUnitCosts, from_above),
                distance);
    }
  }
}

TEST(Exact, ReachesTheNodeLimit) {
  Random random(4);
  Solver solver;
  PreparedGraph a(molecule(random, kMaxNodes));
  PreparedGraph same(shuffled(random, a.graph()));
  PreparedGraph near(edited(random, a.graph(), 2));
  EXPECT_EQ(solver.exact(a, same, kUnitCosts).upper, 0);
  EXPECT_TRUE(solver.within(a, near, kUnitCosts, 2));
  EXPECT_FALSE(solver.within(a, near, kUnitCosts, 0));
}

}  // namespace
}  // namespace ged::test
