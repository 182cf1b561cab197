// Costs of very different sizes must neither change a result nor multiply the work.

#include <cmath>

#include "core/cost/costs_json.hpp"
#include "core/search/cascade.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

// Ways of saying "never", with `dear` as the large cost.
std::vector<Costs> prohibitions(const Graph& graph, double dear) {
  std::vector<Costs> all(6);
  const std::string label(graph.node_names[graph.node_names.size() - 1]);
  all[0].nodes.labels[label] = {dear, dear, {}, {}};
  all[1].nodes.labels[std::string(graph.node_names[0])].del = dear;
  all[2].nodes.labels[label] = {dear, dear, {}, {}};
  all[2].nodes.sub = dear;
  all[3].nodes = {dear, dear, dear, {}};
  all[4].edges.labels[std::string(graph.edge_names[graph.edge_names.size() - 1])].del = dear;
  all[5].nodes.sub = dear;
  return all;
}

// From 0.0001 to 1,000,000, for each edit and for some labels.
Costs spread_costs(Random& random, const Graph& graph, bool has_tables) {
  const auto any = [&] { return (1 + random.below(9)) * std::pow(10.0, random.below(10) - 4); };
  Costs costs;
  for (const auto& [of_kind, names] :
       {std::pair(&costs.nodes, &graph.node_names), {&costs.edges, &graph.edge_names}}) {
    *of_kind = {any(), any(), any(), {}};
    for (int label = 0; has_tables && label < names->size(); ++label)
      of_kind->labels[std::string((*names)[label])] = {any(), any(), {}, {}};
  }
  return costs;
}

TEST(SpreadCosts, SplittingKeepsTheOptimum) {
  Random random(1);
  Solver solver;
  Portfolio unsplit(kTuning);
  for (int i = 0; i < 48; ++i) {
    SCOPED_TRACE(i);
    PreparedGraph a(molecule(random, 13));
    PreparedGraph b(edited(random, a.graph(), 4));
    if (b.graph().node_count() < a.graph().node_count()) std::swap(a, b);
    const Costs costs = i % 4 == 3 ? spread_costs(random, a.graph(), false) : prohibitions(a.graph(), 40)[i % 5];
    const CostModel model = costs.model();
    Problem problem;
    problem.bind(a.graph(), b.graph(), model);
    Progress progress;
    progress.start(problem);
    unsplit.run(progress, a.given(), b.given(), model.small_cost(), Portfolio::kUntilSettled);

    const Solution exact = solver.exact(a, b, model);
    ASSERT_EQ(exact.upper, progress.upper);
    ASSERT_NEAR(model.to_distance(exact.upper), mapping_cost(a.graph(), b.graph(), costs, exact.mapping),
                kTolerance);
    ASSERT_TRUE(solver.within(a, b, model, exact.upper));
    ASSERT_FALSE(exact.upper > 0 && solver.within(a, b, model, exact.upper - 1));
    ASSERT_EQ(solver.exact_up_to(a, b, model, exact.upper), exact.upper);
    Cascade cascade;
    cascade.aim(a, {&model});
    ASSERT_FALSE(refutes(cascade, b.graph(), model.to_distance(exact.upper)));
    Cost before = kInfiniteCost;
    for (const double effort : {0.0, 0.3, 1.0, 4.0}) {
      const Solution& found = solver.approximate(a, b, model, effort);
      ASSERT_LE(found.doubled_lower, 2 * exact.upper);
      ASSERT_GE(found.upper, exact.upper);
      ASSERT_LE(found.upper, std::exchange(before, found.upper));
    }
  }
}

TEST(SpreadCosts, SayingNeverTakesLittleMoreWorkThanUnitCosts) {
  Random random(2);
  Solver solver;
  int64_t unit_work = 0;
  std::map<std::pair<double, int>, int64_t> work;
  for (int i = 0; i < 12; ++i) {
    PreparedGraph a(molecule(random, 18 + i % 5));
    PreparedGraph b(i % 2 == 0 ? molecule(random, 20) : edited(random, a.graph(), 8));
    solver.exact(a, b, kUnitCosts);
    unit_work += solver.work();
    for (const double dear : {100.0, 1e6}) {
      for (int kind = 0; const Costs& costs : prohibitions(a.graph(), dear)) {
        solver.exact(a, b, costs.model());
        work[{dear, kind++}] += solver.work();
      }
    }
  }
  for (const auto& [costs, done] : work)
    EXPECT_LT(done, 20 * unit_work) << costs.first << ", kind " << costs.second;
}

TEST(SpreadCosts, ManyDigitsTakeLittleMoreWorkThanFew) {
  Random random(4);
  Solver solver;
  const CostModel rounded = read_costs_json(R"({"node_sub": 1.25, "edge_sub": 0.75})");
  const CostModel fine = read_costs_json(R"({"node_sub": 1.234567, "edge_sub": 0.765432})");
  int64_t rounded_work = 0;
  int64_t fine_work = 0;
  for (int i = 0; i < 12; ++i) {
    PreparedGraph a(molecule(random, 18 + i % 5));
    PreparedGraph b(molecule(random, 20));
    solver.exact(a, b, rounded);
    rounded_work += solver.work();
    solver.exact(a, b, fine);
    fine_work += solver.work();
  }
  EXPECT_LT(fine_work, 8 * rounded_work);
}

TEST(SpreadCosts, SmallDenseGraphsStayQuick) {
  Random random(3);
  Solver solver;
  for (int i = 0; i < 40; ++i) {
    const Shape shape{kAlwaysExactNodes, 18 + random.below(22), 1 + random.below(4), 1 + random.below(4)};
    PreparedGraph a(random_graph(random, shape));
    PreparedGraph b(random_graph(random, shape));
    solver.approximate(a, b, spread_costs(random, a.graph(), i % 2 == 0).model(), 0);
    ASSERT_LT(solver.work(), 50'000'000) << i;
  }
}

}  // namespace
}  // namespace ged::test
