#include <numeric>

#include "core/bound/assignment.hpp"
#include "core/bound/branch.hpp"
#include "core/bound/branch_filter.hpp"
#include "core/bound/label_tally.hpp"
#include "core/bound/relaxation.hpp"
#include "core/bound/schedules.hpp"
#include "core/bound/signature.hpp"
#include "core/graph/json.hpp"
#include "core/search/operand.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

template <class Lane>
Cost relaxed_bound(const Problem& problem, const Schedule& schedule) {
  if (!relaxation_fits(problem, sizeof(Lane))) return 0;
  ColumnLayout layout;
  layout.build(*problem.columns);
  Relaxation<Lane> relaxation;
  relaxation.bind(problem, layout);
  return relaxation.least_cost(relaxation.solve(schedule));
}

TEST(Assignment, FindsTheBestOfAllPermutations) {
  Random random(1);
  Assignment assignment;
  for (int i = 0; i < 500; ++i) {
    const int rows = random.below(7);
    const int columns = random.below(7);
    Cost gains[6][6] = {};
    for (int cell = 0; cell < rows * columns; ++cell) gains[cell / columns][cell % columns] = random.below(12) - 4;
    std::array<int, 6> images{0, 1, 2, 3, 4, 5};
    Cost best = 0;
    do {
      Cost total = 0;
      for (int row = 0; row < 6; ++row) total += std::max<Cost>(0, gains[row][images[row]]);
      best = std::max(best, total);
    } while (std::ranges::next_permutation(images).found);
    ASSERT_EQ(assignment.solve(rows, columns, [&](int row, int column) { return gains[row][column]; }), best);
  }
}

TEST(Bounds, NeverExceedBruteForce) {
  Random random(2);
  for (int i = 0; i < 600; ++i) {
    SCOPED_TRACE(i);
    const Graph a = small_graph(random, 5);
    const Graph b = small_graph(random, 5);
    const Costs costs = random_costs(random);
    const CostModel model = costs.model();
    const double distance = brute_force(a, b, costs) + kTolerance;
    Problem problem;
    problem.bind(a, b, model);
    ASSERT_LE(model.to_distance(Tallies().lower_bound(problem)), distance);
    ASSERT_LE(model.to_distance(solve_branch(problem).doubled_lower) / 2, distance);
    for (const Schedule& schedule : {kScreeningSchedules[0], kThoroughRoot}) {
      ASSERT_LE(model.to_distance(relaxed_bound<int16_t>(problem, schedule)), distance);
      ASSERT_LE(model.to_distance(relaxed_bound<int64_t>(problem, schedule)), distance);
    }
  }
}

TEST(Bounds, NeverExceedTheEditsMade) {
  Random random(3);
  for (int i = 0; i < 120; ++i) {
    SCOPED_TRACE(i);
    const Graph a =
        i % 3 == 0 ? random_graph(random, {30, 10 + 3 * i, 40, 9}) : molecule(random, i % 20 == 1 ? 400 : 2 + i);
    const int edits = random.below(8);
    const Graph b = edited(random, a, edits);
    Problem problem;
    problem.bind(a, b, kUnitCosts);
    ASSERT_LE(lower_bound(Signature::of(a), Signature::of(b)), edits);
    ASSERT_LE(relaxed_bound<int16_t>(problem, kScreeningSchedules[i % 3]), edits);
    BranchFilter filter;
    filter.build(b, kUnitCosts, false);
    ASSERT_LE(filter.lower_bound(a).value_or(0), edits);
  }
}

TEST(BranchFilter, EqualsBranchAndIsAtLeastTheSignatureBound) {
  Random random(4);
  int compared = 0;
  for (int i = 0; i < 40; ++i) {
    PreparedGraph query(molecule(random, 1 + i));
    BranchFilter filter;
    filter.build(query.graph(), kUnitCosts, false);
    for (int k = 0; k < 20; ++k) {
      const Graph candidate = molecule(random, random.below(40));
      Problem problem;
      problem.bind(candidate, query.graph(), kUnitCosts);
      const Cost branch = (solve_branch(problem).doubled_lower + 1) / 2;
      ASSERT_LE(lower_bound(Signature::of(candidate), Signature::of(query.graph())), branch);
      const std::optional<Cost> filtered = filter.lower_bound(candidate);
      ASSERT_EQ(filtered.value_or(branch), branch);
      compared += static_cast<int>(filtered.has_value());
    }
  }
  EXPECT_GT(compared, 600);
}

TEST(Signature, CountsWhatIndexFormatVersion1Does) {
  const Graph graph =
      parse_json(R"({"nodes": ["C", "C", "O", "O"], "edges": [[0, 1, "1"], [1, 2, "2"], [1, 3, "1"]]})");
  const Signature expected{{2, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4},
                           {3, 1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 4, 1, 1, 0, 0}};
  EXPECT_EQ(Signature::of(graph).nodes, expected.nodes);
  EXPECT_EQ(Signature::of(graph).edges, expected.edges);
}

}  // namespace
}  // namespace ged::test
