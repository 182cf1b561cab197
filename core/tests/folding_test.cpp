// Graphs with direction, loops, parallel edges and attributes, against an oracle that reads only what the graphs
// were built from.
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/cost/edit_path.hpp"
#include "core/formats/json.hpp"
#include "core/graph/builder.hpp"
#include "core/graph/canonical.hpp"
#include "core/mata/greedy_top_k.hpp"
#include "core/search/cascade.hpp"
#include "core/search/exact_searches.hpp"
#include "core/search/restricted_search.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

struct Item {
  std::string label;
  Attributes attributes;
  bool operator==(const Item&) const = default;
};

struct RichGraph {
  bool directed = false;
  std::vector<Item> nodes;
  std::multimap<std::pair<int, int>, Item> edges;  // an undirected one from its lower end

  std::pair<int, int> ends(int from, int to) const {
    return directed || from <= to ? std::pair(from, to) : std::pair(to, from);
  }
  bool operator==(const RichGraph& other) const {
    return directed == other.directed && nodes == other.nodes && std::ranges::is_permutation(edges, other.edges);
  }

  Graph build() const {
    GraphBuilder builder(directed);
    for (const Item& node : nodes) builder.add_node(node.label, node.attributes);
    for (const auto& [pair, edge] : edges) builder.add_edge(pair.first, pair.second, edge.label, edge.attributes);
    return builder.finish();
  }
  RichGraph renumbered(const std::vector<int>& place) const {
    RichGraph result{directed, nodes, {}};
    for (size_t node = 0; node < nodes.size(); ++node) result.nodes[place[node]] = nodes[node];
    for (const auto& [pair, edge] : edges) result.edges.emplace(ends(place[pair.first], place[pair.second]), edge);
    return result;
  }
};

struct Richness {
  bool directed;
  bool loops;
  int labels;
  int attributes;  // 0 for none, 1 for a few that often tie, and 2 for real numbers
  int most_parallels = 1;
};

Richness any_richness(Random& random) {
  return {random.below(3) != 0, random.below(2) == 0, 1 + random.below(3), random.below(3),
          random.below(2) == 0 ? 1 : 4};
}

Item any_item(Random& random, Richness richness) {
  Item item{std::to_string(1 + random.below(richness.labels)), {}};
  const Value values[] = {
      0, 1, 2.5, true, "R", "S", JsonText{"[1, 0.5]"}, JsonText{"[-2, 0, 1]"}, JsonText{R"([1, "a"])"}};
  for (const char* name : {"x", "y", "unpriced"}) {
    if (richness.attributes == 1 && random.below(4) == 0) item.attributes[name] = values[random.below(9)];
    if (richness.attributes == 2) item.attributes[name] = (random.below(20'000) + 0.5) / 9973;
  }
  return item;
}

RichGraph rich_graph(Random& random, int nodes, int tries, Richness richness) {
  RichGraph graph{richness.directed, {}, {}};
  for (int node = 0; node < nodes; ++node) graph.nodes.push_back(any_item(random, richness));
  for (; nodes > 0 && tries > 0; --tries) {
    const auto pair = graph.ends(random.below(nodes), random.below(nodes));
    const bool has_room = std::cmp_less(graph.edges.count(pair), richness.most_parallels);
    if (has_room && (richness.loops || pair.first != pair.second))
      graph.edges.emplace(pair, any_item(random, richness));
  }
  return graph;
}

std::vector<int> any_order(Random& random, size_t size) {
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  for (int i = 1; i < count_of(order); ++i) std::swap(order[i], order[random.below(i + 1)]);
  return order;
}

// Now and then the two are of different kinds.
std::pair<RichGraph, RichGraph> rich_pair(Random& random, int most_nodes) {
  const Richness richness = any_richness(random);
  const auto one = [&] {
    const int nodes = std::max(random.below(most_nodes + 1), random.below(most_nodes + 1));
    return rich_graph(random, nodes, random.below(3 * nodes + 1),
                      random.below(8) == 0 ? any_richness(random) : richness);
  };
  RichGraph first = one();
  return {first, one()};
}

Costs rich_costs(Random& random, bool symmetric = false) {
  Costs costs = random_costs(random, symmetric);
  for (EditCosts<double>* of_kind : {&costs.nodes, &costs.edges}) {
    for (const char* name : {"x", "y"}) {
      if (random.below(2) == 0) of_kind->attributes[name] = 0.25 * random.below(7);
    }
  }
  return costs;
}

double substitution(const EditCosts<double>& costs, const Item& from, const Item& to) {
  double squares = 0;
  double others = 0;
  for (const auto& [name, weight] : costs.attributes) {
    const auto value_at = [&key = name](const Item& item) {
      return item.attributes.contains(key) ? item.attributes.at(key) : Value(0.0);
    };
    const auto vector_in = [](const Value& value) {
      const auto json = nlohmann::json::parse(json_of(value));
      const bool is_numeric =
          std::all_of(json.begin(), json.end(), [](const auto& item) { return item.is_number(); });
      auto vector = is_numeric ? std::vector<double>(json.begin(), json.end()) : std::vector<double>();
      vector.resize(is_numeric ? 3 : 0);
      return vector;
    };
    const std::vector<double> x = vector_in(value_at(from));
    const std::vector<double> y = vector_in(value_at(to));
    for (size_t i = 0; i < std::min(x.size(), y.size()); ++i) squares += std::pow(weight * (x[i] - y[i]), 2);
    if ((x.empty() || y.empty()) && value_at(from) != value_at(to)) others += weight;
  }
  return edit_cost(costs, from.label, to.label) + std::sqrt(squares) + others;
}

double rich_cost(const RichGraph& a, const RichGraph& b, const Costs& costs, const Mapping& mapping) {
  double total = 0;
  for (const Item& node : b.nodes) total += edit_cost(costs.nodes, {}, node.label);
  for (const auto& [pair, edge] : b.edges) total += edit_cost(costs.edges, {}, edge.label);
  for (size_t node = 0; node < a.nodes.size(); ++node) {
    const int image = mapping.at(node);
    total += image == kNone ? edit_cost(costs.nodes, a.nodes[node].label, {})
                            : substitution(costs.nodes, a.nodes[node], b.nodes[image]) -
                                  edit_cost(costs.nodes, {}, b.nodes[image].label);
  }
  const auto bundle_of = [](const RichGraph& graph, std::pair<int, int> pair) {
    std::vector<Item> bundle;
    for (auto [at, end] = graph.edges.equal_range(pair); at != end; ++at) bundle.push_back(at->second);
    return bundle;
  };
  for (auto at = a.edges.begin(); at != a.edges.end(); at = a.edges.upper_bound(at->first)) {
    const std::vector<Item> edges = bundle_of(a, at->first);
    const std::vector<Item> images = bundle_of(b, b.ends(mapping[at->first.first], mapping[at->first.second]));
    total += least_over_mappings(
        count_of(edges), a.directed == b.directed ? count_of(images) : 0, [&](const Mapping& kept) {
          double cost = 0;
          for (size_t i = 0; i < edges.size(); ++i) {
            cost += kept[i] == kNone ? edit_cost(costs.edges, edges[i].label, {})
                                     : substitution(costs.edges, edges[i], images[kept[i]]) -
                                           edit_cost(costs.edges, {}, images[kept[i]].label);
          }
          return cost;
        });
  }
  return total;
}

double rich_brute_force(const RichGraph& a, const RichGraph& b, const Costs& costs) {
  return least_over_mappings(count_of(a.nodes), count_of(b.nodes),
                             [&](const Mapping& mapping) { return rich_cost(a, b, costs, mapping); });
}

// Runs one search by itself, to its end.
template <class Search>
Cost settle_folded(PreparedGraph& a, PreparedGraph& b, const CostModel& costs, Search search) {
  Operand& rows = a.given(costs.attributes());
  Operand& columns = b.given(costs.attributes());
  Problem problem;
  problem.bind(rows.graph(), columns.graph(), costs);
  Progress progress;
  progress.start(problem);
  progress.upper = problem.rebuild_cost;
  progress.work_limit = INT64_MAX;
  search(progress, rows, columns);
  return progress.upper;
}

TEST(Folding, EveryMethodAgreesWithBruteForce) {
  Random random(1);
  Solver solver;
  Cascade cascade;
  for (int i = 0; i < 1500; ++i) {
    SCOPED_TRACE(i);
    const auto [first, second] = rich_pair(random, i % 10 == 0 ? 5 : 4);
    PreparedGraph a(first.build());
    PreparedGraph b(second.build());
    const Costs costs = rich_costs(random);
    const CostModel model = costs.model();
    const double expected = rich_brute_force(first, second, costs);
    const Solution exact = solver.exact(a, b, model);
    ASSERT_NEAR(model.to_distance(exact.upper), expected, kTolerance);
    ASSERT_TRUE(solver.within(a, b, model, exact.upper));
    ASSERT_FALSE(solver.within(a, b, model, exact.upper - 1));

    Problem given;
    given.bind(a.graph(), b.graph(), model);
    for (const Solution& found :
         {exact, Solution(solver.branch(a, b, model)), Solution(solver.soft(a, b, model))}) {
      ASSERT_NEAR(model.to_distance(found.upper), rich_cost(first, second, costs, found.mapping), kTolerance);
      ASSERT_EQ(path_cost(given, found.mapping), found.upper);
      ASSERT_LE(found.doubled_lower, 2 * exact.upper);
    }

    for (const bool from_query : {true, false}) {
      const Measure measure{.costs = &model, .relative = i % 2 == 0};
      const double value = measure.value_of(exact.upper, given.rebuild_cost);
      PreparedGraph& row = from_query ? b : a;
      cascade.aim(from_query ? a : b, measure,
                  from_query ? Cascade::Direction::from_query : Cascade::Direction::to_query);
      cascade.prepare_summaries();
      ASSERT_LE(cascade.bound_for({Composition::of(row.graph()), Composition::of(row.graph())}), value);
      ASSERT_LE(cascade.bound_for(Signature::of(row.graph())), value);
      ASSERT_FALSE(refutes(cascade, row.graph(), value));
    }
  }
}

TEST(Folding, ForestRelaxationAndStarSearchAgreeWithBruteForce) {
  Random random(9);
  ForestRelaxation forest;
  int tight = 0;
  for (int i = 0; i < 1000; ++i) {
    SCOPED_TRACE(i);
    auto pair = rich_pair(random, i % 10 == 0 ? 5 : 4);
    auto& first = pair.first;
    auto& second = pair.second;
    // Hubs have cells of their own from six nodes on.
    while (i % 8 == 0 && second.nodes.size() < 8) {
      second.edges.insert({{0, count_of(second.nodes)}, {"1", {}}});
      second.nodes.push_back({"2", {}});
    }
    PreparedGraph a(first.build());
    PreparedGraph b(second.build());
    const Costs costs = rich_costs(random);
    const CostModel model = costs.model();
    const double expected = rich_brute_force(first, second, costs);
    if (first.nodes.size() <= second.nodes.size()) {
      const Cost found = settle_folded(a, b, model, [](Progress& progress, Operand&, Operand& columns) {
        star_search(progress, columns);
        EXPECT_TRUE(progress.is_settled());
      });
      ASSERT_NEAR(model.to_distance(found), expected, kTolerance);
    }
    if (first.nodes.empty() || second.nodes.empty()) continue;
    settle_folded(a, b, model, [&](Progress& progress, Operand&, Operand&) {
      forest.bind(*progress.problem, model.small_cost());
      forest.restart(kTuning.near_forest);
      Mapping mapping;
      for (int step = 0; step < kTuning.near_forest.steps; ++step) {
        progress.lower = std::max(progress.lower, forest.evaluate());
        forest.round_to(mapping, step % 2 == 0);
        ASSERT_NEAR(model.to_distance(progress.problem->cost_of(mapping)), rich_cost(first, second, costs, mapping),
                    kTolerance);
        forest.adjust_prices();
      }
      ASSERT_LE(model.to_distance(progress.lower), expected + kTolerance);
      tight += static_cast<int>(model.to_distance(progress.lower) > 0.9 * expected);
    });
  }
  EXPECT_GT(tight, 500);
}

TEST(Folding, SearchesAgreeBeyondTheReachOfBruteForce) {
  Random random(2);
  Solver solver;
  for (int i = 0; i < 200; ++i) {
    SCOPED_TRACE(i);
    const Richness richness = any_richness(random);
    PreparedGraph a(rich_graph(random, 6, 4 + random.below(20), richness).build());
    PreparedGraph b(rich_graph(random, 7, 4 + random.below(20), richness).build());
    const CostModel model = rich_costs(random).model();
    const Cost expected = settle_folded(
        a, b, model, [](Progress& progress, Operand&, Operand& columns) { plain_search(progress, columns); });
    ASSERT_EQ(solver.exact(a, b, model).upper, expected);
    ASSERT_EQ(expected, settle_folded(a, b, model, [](Progress& progress, Operand&, Operand& columns) {
                star_search(progress, columns);
              }));
    settle_folded(a, b, model, [&](Progress& progress, Operand& rows, Operand& columns) {
      BranchAndBound<int16_t> search;
      search.bind(progress, rows, columns);
      search.run(weak_plan(1 + i % 40), true);
      EXPECT_TRUE(progress.is_settled());
    });
    ASSERT_EQ(expected, settle_folded(a, b, model, [](Progress& progress, Operand&, Operand&) {
                RestrictedSearch search;
                const Candidates all = mata::greedy_top_k(std::vector(42, 1.0F), 6, 7, 7);
                search.bind(progress, all);
                search.run(100'000);
              }));
  }
}

TEST(Folding, NearPairsAreFoundWhateverTheOrderAndNumbering) {
  Random random(3);
  Solver solver;
  for (int i = 0; i < 36; ++i) {
    SCOPED_TRACE(i);
    const int nodes = i == 35 ? 520 : 14 + random.below(20);
    const Richness richness{i % 2 == 0, i % 4 < 2, 3, i % 3, i % 7 < 3 ? 3 : 1};
    const RichGraph first = rich_graph(random, nodes, nodes * (i == 35 ? 1 : i % 5 == 0 ? 14 : 2), richness);
    RichGraph second = first;
    second.edges.erase(second.edges.begin());
    second.nodes[0] = any_item(random, richness);
    const std::vector<int> planted = any_order(random, nodes);
    second = second.renumbered(planted);
    Costs costs;
    costs.nodes.attributes = {{"x", 1}, {"y", 0.5}};
    costs.edges.attributes = {{"x", 2}};
    const CostModel model = costs.model();
    PreparedGraph a(first.build());
    PreparedGraph b(second.build());
    const Solution found = solver.approximate(a, b, model, 1);
    ASSERT_NEAR(model.to_distance(found.upper), rich_cost(first, second, costs, found.mapping), kTolerance);
    EXPECT_LE(model.to_distance(found.upper), rich_cost(first, second, costs, planted) + kTolerance);
    PreparedGraph shuffled_a(first.renumbered(any_order(random, nodes)).build());
    EXPECT_EQ(solver.approximate(b, shuffled_a, model, 1).upper, found.upper);
  }
}

TEST(Folding, CanonicalFormsAreEqualJustForIsomorphicGraphs) {
  Random random(4);
  int isomorphic = 0;
  for (int i = 0; i < 1500; ++i) {
    SCOPED_TRACE(i);
    const Richness richness{i % 4 != 0, i % 3 == 0, 1, i % 5 == 0 ? 1 : 0, i % 7 < 3 ? 3 : 1};
    const int nodes = 2 + random.below(3);
    const int tries = random.below(3 * nodes);
    const RichGraph a = rich_graph(random, nodes, tries, richness);
    const RichGraph b = rich_graph(random, nodes, tries, richness);
    std::vector<int> place(nodes);
    std::iota(place.begin(), place.end(), 0);
    bool expected = false;
    do expected |= a.renumbered(place) == b;
    while (std::ranges::next_permutation(place).found);
    ASSERT_EQ(encode(canonical_form(a.build())) == encode(canonical_form(b.build())), expected);
    isomorphic += static_cast<int>(expected);

    const RichGraph large = rich_graph(random, 12, 3 * tries, richness);
    ASSERT_EQ(encode(canonical_form(large.build())),
              encode(canonical_form(large.renumbered(any_order(random, 12)).build())));
  }
  EXPECT_GT(isomorphic, 100);
}

TEST(Folding, EachStepOfAPathLeavesTheRestToPay) {
  Random random(5);
  Solver solver;
  for (int i = 0; i < 200; ++i) {
    SCOPED_TRACE(i);
    const auto [first, second] = rich_pair(random, 5);
    PreparedGraph a(first.build());
    PreparedGraph b(second.build());
    const CostModel model = rich_costs(random).model();
    const Solution solution = solver.exact(a, b, model);
    Problem given;
    given.bind(a.graph(), b.graph(), model);
    ASSERT_EQ(encode(apply_edits(given, solution.mapping, 0)), encode(a.graph()));
    ASSERT_EQ(encode(canonical_form(apply_edits(given, solution.mapping, SIZE_MAX))),
              encode(canonical_form(b.graph())));
    Cost left = solution.upper;
    size_t steps = 0;
    for (const Edit& edit : edit_path(given, solution.mapping)) {
      PreparedGraph edited(apply_edits(given, solution.mapping, ++steps));
      ASSERT_LE(solver.exact(edited, b, model).upper, left -= edit.cost);
    }
  }
}

TEST(Folding, SoftValueNearsBranchAndItsGradientMatchesDifferences) {
  Random random(6);
  Solver solver;
  int compared = 0;
  for (int i = 0; i < 150; ++i) {
    SCOPED_TRACE(i);
    const auto [first, second] = rich_pair(random, 5);
    PreparedGraph a(first.build());
    PreparedGraph b(second.build());
    const auto draw = [&] { return 0.3 + random.below(1'000'000) / 7e5; };
    const RealCosts costs{{draw(), draw(), draw(), {}, {{"x", draw()}, {"y", draw()}}},
                          {draw(), draw(), draw(), {}, {{"x", draw()}, {"y", draw()}}}};
    const CostVector vector(costs);
    const CostModel model(costs);
    EXPECT_NEAR(SoftAssignment(a.graph(), b.graph(), vector, {1e4, 1e4}).value(),
                model.to_distance(solver.branch(a, b, model).doubled_lower) / 2, 0.01);

    constexpr double kStep = 1e-5;
    const std::vector<double> gradient = SoftAssignment(a.graph(), b.graph(), vector, {3, 95}).gradient();
    for (int slot = 1; slot < count_of(gradient); ++slot) {
      const auto value_at = [&](double step) {
        CostVector moved = vector;
        moved.values()[slot] += step;
        return SoftAssignment(a.graph(), b.graph(), moved, {3, 95}).value();
      };
      const double right = (value_at(kStep) - value_at(0)) / kStep;
      const double left = (value_at(0) - value_at(-kStep)) / kStep;
      if (std::abs(right - left) > 1e-3) continue;
      EXPECT_NEAR(gradient[slot], (right + left) / 2, 1e-3) << "slot " << slot;
      compared += static_cast<int>(slot == vector.edge_slots().attributes.at("x") && right != 0);
    }
  }
  EXPECT_GT(compared, 20);
}

TEST(Folding, AGraphRoundTripsAndHasOneEncoding) {
  Random random(7);
  int refused = 0;
  for (int i = 0; i < 4000; ++i) {
    std::string bytes = encode(rich_pair(random, 6).first.build());
    ASSERT_EQ(encode(parse_json(format_json(decode_untrusted(bytes), i % 2 == 0))), bytes);
    bytes[random.below(count_of(bytes))] = static_cast<char>(random.below(i % 2 == 0 ? 256 : 8));
    if (i % 5 == 0) bytes.resize(random.below(count_of(bytes) + 3));
    try {
      ASSERT_EQ(encode(decode_untrusted(bytes)), bytes);
    } catch (const Error& error) {
      ASSERT_EQ(error.kind(), ErrorKind::bad_binary);
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace ged::test
