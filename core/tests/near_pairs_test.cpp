// Graphs that are unlike molecules: with hubs, directions and many labels, and most of all their near pairs.
#include <cmath>
#include <numeric>

#include "core/graph/builder.hpp"
#include "core/kernels/kernels.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

struct Outline {
  bool directed = false;
  std::vector<int> labels;
  std::map<std::pair<int, int>, int> edges;  // an undirected one from its lower end

  void join(int from, int to, int label) {
    edges[directed || from < to ? std::pair(from, to) : std::pair(to, from)] = label;
  }
  // In a random numbering.
  Graph build(Random& random) const {
    std::vector<int> order(labels.size());
    std::iota(order.begin(), order.end(), 0);
    for (int i = 1; i < count_of(order); ++i) std::swap(order[i], order[random.below(i + 1)]);
    Mapping place;
    invert(order, count_of(order), place);
    GraphBuilder builder(directed);
    for (const int node : order) builder.add_node(std::to_string(labels[node]));
    for (const auto& [ends, label] : edges)
      builder.add_edge(place[ends.first], place[ends.second], std::to_string(label));
    return builder.finish();
  }
};

// Each node hangs from an earlier one, and the earliest become hubs.
Outline tree(Random& random, int nodes, bool directed) {
  Outline outline{directed, {}, {}};
  for (int node = 0; node < nodes; ++node) {
    outline.labels.push_back(random.below(1 + random.below(12)));
    if (node > 0)
      outline.join(random.below(random.below(6) == 0 ? std::min(node, 2) : node), node, random.below(4));
  }
  return outline;
}

// Distinct labels, a node on which most others depend, a loop and opposite arcs.
Outline dependencies(Random& random, int nodes) {
  Outline outline{true, std::vector<int>(nodes), {{{0, 0}, 0}, {{0, 1}, 0}}};
  std::iota(outline.labels.begin(), outline.labels.end(), 0);
  for (int node = 1; node < nodes; ++node) {
    for (const int needed : {0, random.below(node), random.below(1 + random.below(node))})
      outline.join(node, needed, 0);
  }
  return outline;
}

Outline with_hubs(Random& random, int nodes, int kind) {
  return kind % 3 == 0 ? dependencies(random, nodes) : tree(random, nodes, kind % 3 == 1);
}

Outline with_edits(Random& random, Outline outline, int edits) {
  const int nodes = count_of(outline.labels);
  for (; edits > 0; --edits) {
    const int node = random.below(nodes);
    const int kind = random.below(3);
    if (kind == 0) outline.labels[node] = outline.labels[random.below(nodes)];
    if (kind == 1) outline.edges.erase(std::next(outline.edges.begin(), random.below(count_of(outline.edges))));
    if (kind == 2) outline.join(node, (node + 1 + random.below(nodes - 1)) % nodes, 0);
  }
  return outline;
}

Solution approximate(const Graph& first, const Graph& second, const CostModel& costs = kUnitCosts,
                     double effort = kDefaultEffort) {
  PreparedGraph a(first);
  PreparedGraph b(second);
  return find_path(a, b, {.costs = &costs, .effort = effort});
}

TEST(NearPairs, FansThatDifferByAnEdgeAreAtOne) {
  Random random(1);
  for (const int nodes : {12, 13, 14, 15, 33, 100, 300, 2100}) {
    Outline fan{false, std::vector(nodes, 0), {}};
    for (int node = 1; node < nodes; ++node) {
      for (const int other : {0, node - 1}) fan.join(other, node, 0);
    }
    for (const int gap : {1, nodes / 3}) {
      Outline broken = fan;
      broken.edges.erase({gap, gap + 1});
      EXPECT_EQ(approximate(fan.build(random), broken.build(random)).upper, 1) << nodes << " nodes, gap at " << gap;
    }
  }
}

TEST(NearPairs, OneRelabelledNodeOfATreeIsAtOne) {
  Random random(2);
  const Outline original = tree(random, 201, true);
  for (int node = 0; node < 201; node += 5) {
    Outline changed = original;
    changed.labels[node] = 99;
    EXPECT_EQ(approximate(original.build(random), changed.build(random)).upper, 1) << node;
  }
}

TEST(NearPairs, OppositeArcsAndLoopsLeaveTheBoundAsItWas) {
  Random random(3);
  for (const int nodes : {130, 600}) {
    const Outline original = dependencies(random, nodes);
    Outline changed = original;
    for (int node = 10; node < 16; ++node) changed.edges.erase({node, 0});
    PreparedGraph a(original.build(random));
    const Graph b = changed.build(random);
    EXPECT_EQ(approximate(a.graph(), b, kUnitCosts, 0).doubled_lower, 12);
    Cascade cascade;
    cascade.aim(a, {});
    EXPECT_TRUE(refutes(cascade, b, 5, kShortRelaxation));
  }
}

TEST(NearPairs, PlantedEditsAreFoundAndProved) {
  Random random(4);
  Tuning bounded;
  bounded.most_proof_work = 300'000'000;
  Solver solver(bounded);
  for (int i = 0; i < 90; ++i) {
    SCOPED_TRACE(i);
    const Outline original = with_hubs(random, 40 + random.below(200), i);
    const int edits = 1 + random.below(6);
    PreparedGraph a(original.build(random));
    PreparedGraph b(with_edits(random, original, edits).build(random));
    const Cost found = solver.approximate(a, b, kUnitCosts, kDefaultEffort).upper;
    ASSERT_LE(found, edits);
    ASSERT_TRUE(solver.exact(a, b, kUnitCosts).is_proved());
    ASSERT_TRUE(solver.within(a, b, kUnitCosts, found));
  }
}

TEST(Hubs, NoStageOfTheCascadeExceedsAPath) {
  Random random(5);
  Cascade cascade;
  for (int i = 0; i < 90; ++i) {
    SCOPED_TRACE(i);
    const Outline original = with_hubs(random, 34 + random.below(40), i);
    Outline smaller = with_edits(random, original, 3);
    std::erase_if(smaller.edges, [&](const auto& edge) {
      return std::max(edge.first.first, edge.first.second) + 1 == count_of(smaller.labels);
    });
    smaller.labels.pop_back();
    PreparedGraph a(original.build(random));
    PreparedGraph b(smaller.build(random));
    const CostModel costs = random_costs(random).model();
    const Measure measure{.costs = &costs, .effort = 0.3, .relative = i % 5 == 0};
    const double value = value_between(a, b, measure);
    for (const bool from_query : {true, false}) {
      cascade.aim(from_query ? a : b, measure,
                  from_query ? Cascade::Direction::from_query : Cascade::Direction::to_query);
      Screening screening;
      cascade.screen((from_query ? b : a).graph(), INFINITY, kStages, screening);
      ASSERT_LE(screening.lower, value);
    }
  }
}

TEST(Hubs, ValuesFallWithEffortAndIgnoreNumberingOrderAndProcessor) {
  Random random(6);
  for (int i = 0; i < 12; ++i) {
    SCOPED_TRACE(i);
    const Outline first = with_hubs(random, 50 + 3 * i, i);
    const Outline second = i % 4 == 0 ? with_edits(random, first, 14) : with_hubs(random, 70, i);
    const CostModel costs = i % 2 == 0 ? CostModel() : random_costs(random, true).model();
    Cost last = kInfiniteCost;
    for (const double effort : {0.0, 0.3, 1.0, 2.0}) {
      const Cost cost = approximate(first.build(random), second.build(random), costs, effort).upper;
      ASSERT_LE(cost, last);
      last = cost;
    }
    for (const InstructionSet set : {InstructionSet::portable, InstructionSet::avx2, InstructionSet::avx512}) {
      limit_instruction_set(set);
      EXPECT_EQ(approximate(second.build(random), first.build(random), costs, 2).upper, last);
    }
  }
}

}  // namespace
}  // namespace ged::test
