#include <numeric>
#include <set>

#include "core/graph/builder.hpp"
#include "core/search/solver.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

struct Wiring {
  int nodes;
  std::set<std::pair<int, int>> edges = {};

  bool join(int u, int v) { return u != v && edges.insert(std::minmax(u, v)).second; }
  std::pair<int, int> cut(Random& random) {
    return edges.extract(std::next(edges.begin(), random.below(count_of(edges)))).value();
  }
};

std::vector<int> random_places(Random& random, int size) {
  std::vector<int> places(size);
  std::iota(places.begin(), places.end(), 0);
  for (int i = 1; i < size; ++i) std::swap(places[i], places[random.below(i + 1)]);
  return places;
}

Wiring regular_wiring(Random& random, int nodes, int degree) {
  while (true) {
    Wiring wiring{nodes};
    const std::vector<int> ends = random_places(random, nodes * degree);
    for (size_t i = 0; i < ends.size(); i += 2) wiring.join(ends[i] / degree, ends[i + 1] / degree);
    if (2 * wiring.edges.size() == ends.size()) return wiring;
  }
}

Wiring grid_wiring(int width, int height, bool wraps) {
  Wiring wiring{width * height};
  for (int node = 0; node < wiring.nodes; ++node) {
    if (wraps || (node + 1) % width != 0) wiring.join(node, node / width * width + (node + 1) % width);
    if (wraps || node + width < wiring.nodes) wiring.join(node, (node + width) % wiring.nodes);
  }
  return wiring;
}

// Numbered at random. With a charge, node 0 of the wiring has it as an attribute.
Graph graph_of_wiring(Random& random, const Wiring& wiring, int64_t charge = 0, bool directed = false) {
  const std::vector<int> places = random_places(random, wiring.nodes);
  GraphBuilder builder(directed);
  for (int node = 0; node < wiring.nodes; ++node)
    builder.add_node("", charge != 0 && node == places[0] ? Attributes{{"charge", charge}} : Attributes{});
  for (const auto& [u, v] : wiring.edges) builder.add_edge(places[u], places[v], "");
  return builder.finish();
}

// At most four edits: two edges move anywhere, two edges exchange ends, or a node of degree three is added.
Wiring rewired(Random& random, Wiring wiring, int kind) {
  if (kind == 2) {
    for (int i = 0; i < 3; ++i) wiring.join(wiring.nodes, random.below(wiring.nodes));
    ++wiring.nodes;
    return wiring;
  }
  const auto [u, v] = wiring.cut(random);
  const auto [x, y] = wiring.cut(random);
  const auto anywhere_or = [&](int node) { return kind == 0 ? random.below(wiring.nodes) : node; };
  for (const auto& [from, to] : {std::pair(u, x), std::pair(v, y)}) {
    const int start = anywhere_or(from);
    wiring.join(start, anywhere_or(to));
  }
  return wiring;
}

TEST(RegularGraphs, PlantedEditsAreFound) {
  Random random(1);
  Solver solver;
  for (const Wiring& wiring :
       {regular_wiring(random, 40, 3), regular_wiring(random, 300, 3), regular_wiring(random, 100, 4),
        grid_wiring(20, 25, false), grid_wiring(9, 14, true)}) {
    for (int i = 0; i < 12; ++i) {
      const bool directed = i >= 9;
      PreparedGraph a(graph_of_wiring(random, wiring, 0, directed));
      PreparedGraph b(graph_of_wiring(random, rewired(random, wiring, i % 3), 0, directed));
      const Solution solution = solver.approximate(a, b, kUnitCosts, 0);
      EXPECT_LE(solution.upper, 4) << wiring.nodes << " nodes, case " << i;
      if (!directed) {
        EXPECT_EQ(mapping_cost(a.graph(), b.graph(), {}, solution.mapping), solution.upper);
      }
    }
  }
}

TEST(RegularGraphs, ValuesIgnoreNumberingAndNeverRiseWithEffort) {
  Random random(2);
  Solver solver;
  for (int i = 0; i < 6; ++i) {
    const Wiring first = regular_wiring(random, 30, 3);
    Wiring second = first;
    for (int round = 0; round <= i; ++round) second = rewired(random, second, round % 2);
    const auto value_at = [&](double effort) {
      PreparedGraph a(graph_of_wiring(random, first));
      PreparedGraph b(graph_of_wiring(random, second));
      return (random.below(2) == 0 ? solver.approximate(a, b, kUnitCosts, effort)
                                   : solver.approximate(b, a, kUnitCosts, effort))
          .upper;
    };
    EXPECT_EQ(value_at(0), value_at(0)) << "case " << i;
    EXPECT_LE(value_at(1), value_at(0)) << "case " << i;
  }
}

TEST(RegularGraphs, ALimitOfZeroTestsIsomorphism) {
  Random random(3);
  Solver solver;
  // Only the second has cycles of odd length.
  const Wiring even = grid_wiring(10, 18, true);
  const Wiring odd = grid_wiring(12, 15, true);
  const Wiring cubic = regular_wiring(random, 200, 3);
  const Wiring large = regular_wiring(random, 300, 3);
  for (const auto& [first, second] : {std::pair(even, odd), std::pair(cubic, regular_wiring(random, 200, 3)),
                                      std::pair(large, regular_wiring(random, 300, 3))}) {
    for (const bool directed : {false, true}) {
      PreparedGraph a(graph_of_wiring(random, first, 0, directed));
      PreparedGraph same(graph_of_wiring(random, first, 1, directed));
      PreparedGraph other(graph_of_wiring(random, second, 0, directed));
      EXPECT_TRUE(solver.within(a, same, kUnitCosts, 0));
      EXPECT_EQ(solver.exact_up_to(a, same, kUnitCosts, 0), 0);
      EXPECT_FALSE(solver.within(a, other, kUnitCosts, 0));
      EXPECT_EQ(solver.exact_up_to(a, other, kUnitCosts, 0), std::nullopt);
    }
  }
}

TEST(RegularGraphs, ChangesThatCostLessThanAnEditStayWithinTheLimit) {
  Random random(4);
  Solver solver;
  const Wiring wiring = regular_wiring(random, 200, 3);
  PreparedGraph a(graph_of_wiring(random, wiring, 1));
  PreparedGraph same(graph_of_wiring(random, wiring, 1));
  PreparedGraph charged(graph_of_wiring(random, wiring, 2));
  PreparedGraph other(graph_of_wiring(random, regular_wiring(random, 200, 3), 1));
  Costs costs;
  costs.nodes.attributes["charge"] = 0.25;
  const CostModel model = costs.model();
  for (const double limit : {0.0, 0.2, 0.25, 0.9}) {
    EXPECT_TRUE(solver.within(a, same, model, model.greatest_within(limit)));
    EXPECT_EQ(solver.within(a, charged, model, model.greatest_within(limit)), limit >= 0.25);
    EXPECT_FALSE(solver.within(a, other, model, model.greatest_within(limit)));
  }

  costs = {};
  costs.edges.ins = 0;
  Wiring denser = wiring;
  while (!denser.join(0, random.below(wiring.nodes))) continue;
  PreparedGraph with_edge(graph_of_wiring(random, denser));
  EXPECT_TRUE(solver.within(a, with_edge, costs.model(), 0));
}

// The exact search does not use canonical forms.
TEST(RegularGraphs, SmallLimitsAgreeWithTheExactDistance) {
  Random random(5);
  Solver solver;
  int within = 0;
  constexpr int kCases = 120;
  for (int i = 0; i < kCases; ++i) {
    const Wiring first = regular_wiring(random, 14, 3);
    Wiring second = first;
    if (random.below(4) == 0) second = rewired(random, first, 1);
    if (random.below(8) == 0) second.edges.emplace(3, 3);
    const bool directed = random.below(3) == 0;
    PreparedGraph a(graph_of_wiring(random, first, random.below(3), directed));
    PreparedGraph b(graph_of_wiring(random, second, random.below(3), directed));
    Costs costs = random_costs(random);
    if (i % 2 == 0) costs.nodes.attributes["charge"] = 0.5 * random.below(3);
    if (i % 3 == 0) costs.edges.contexts["ring"].types["ring"] = 1;
    const CostModel model = costs.model();
    const Cost distance = solver.exact(a, b, model).upper;
    for (const Cost limit : {Cost{0}, model.greatest_within(0.5)}) {
      ASSERT_EQ(solver.within(a, b, model, limit), distance <= limit) << "case " << i;
      ASSERT_EQ(solver.exact_up_to(a, b, model, limit), distance <= limit ? std::optional(distance) : std::nullopt);
    }
    within += static_cast<int>(distance == 0);
  }
  EXPECT_GT(within, kCases / 4);
  EXPECT_LT(within, 3 * kCases / 4);
}

}  // namespace
}  // namespace ged::test
