#include <set>

#include "core/kernels/kernels.hpp"
#include "core/mata/network.hpp"
#include "core/search/restricted_search.hpp"
#include "core/search/solver.hpp"
#include "core/tests/random_model.hpp"

namespace ged::test {
namespace {

struct Guided {
  explicit Guided(const Model& model) : network(model.vocabulary, model.tensors) {}

  Solution solve(const Graph& a, const Graph& b, const CostModel& costs, Measure settings) {
    settings.costs = &costs;
    PreparedGraph first(a);
    PreparedGraph second(b);
    const CandidateSource source = [&](PreparedGraph& from, PreparedGraph& to, int top_k) {
      return network.candidates(network.embed(from), network.embed(to), top_k);
    };
    settings.candidates = &source;
    return model_free.solve(first, second, settings);
  }
  mata::Embedding embed(const Graph& graph) const {
    PreparedGraph prepared(graph);
    return network.embed(prepared);
  }

  mata::Network network;
  Solver model_free;
};

Candidates random_candidates(Random& random, int rows, int columns, int top_k) {
  std::vector<float> scores(static_cast<size_t>(rows) * columns);
  for (float& score : scores) score = static_cast<float>(1 + random.below(1000)) / 1000;
  return mata::greedy_top_k(scores, rows, columns, top_k);
}

double least_among(const Graph& a, const Graph& b, const Costs& costs, const Candidates& candidates,
                   Mapping& mapping) {
  if (count_of(mapping) == a.node_count()) return mapping_cost(a, b, costs, mapping);
  const auto allowed = candidates.of_row(count_of(mapping));
  mapping.push_back(kNone);
  double least = least_among(a, b, costs, candidates, mapping);
  for (const int column : allowed) {
    if (std::ranges::count(mapping, column) > 0) continue;
    mapping.back() = column;
    least = std::min(least, least_among(a, b, costs, candidates, mapping));
  }
  mapping.pop_back();
  return least;
}

TEST(Mata, WalksReturnAsOftenAsTheirDistributionSays) {
  Random random(1);
  const Graph graph = random_graph(random, {37, 45});
  const std::vector<float> walks = mata::features_of(graph, {}).walks;
  for (int start = 0; start < graph.node_count(); ++start) {
    std::vector<double> chances(graph.node_count());
    chances[start] = 1;
    for (int step = 0; step < mata::kWalkSteps; ++step) {
      std::vector<double> next(graph.node_count());
      for (int node = 0; node < graph.node_count(); ++node) {
        for (const Arc& arc : graph.arcs_of(node)) next[arc.to] += chances[node] / graph.degree(node);
      }
      chances = next;
      EXPECT_NEAR(walks[start * mata::kWalkSteps + step], chances[start], kTolerance);
    }
  }
}

TEST(Mata, SinkhornReachesTheKnownLimits) {
  // The square's limit keeps the cross ratio of 4; a single row shares each column with a dummy.
  std::vector<float> square = {1, 0.5, 0.25, 0.5};
  mata::sinkhorn(square, 2, 2);
  EXPECT_NEAR(square[0], 2.0 / 3, kTolerance);
  EXPECT_NEAR(square[3], 2.0 / 3, kTolerance);
  std::vector<float> row = {1, 0.25};
  mata::sinkhorn(row, 1, 2);
  EXPECT_NEAR(row[0], 2.0 / 3, kTolerance);
}

TEST(Mata, GreedyRoundsAreMatchingsWhereTheyCanBe) {
  const std::vector<float> scores = {0.6, 0.3, 0.1, 0.7, 0.1, 0.2};
  EXPECT_EQ(mata::greedy_top_k(scores, 2, 3, 2).columns, (std::vector<int16_t>{0, 1, 2, 0}));
  EXPECT_EQ(mata::greedy_top_k(scores, 2, 3, 99).columns, (std::vector<int16_t>{0, 1, 2, 2, 0, 1}));
  Random random(2);
  const Candidates all = random_candidates(random, 9, 9, 9);
  for (int row = 0; row < 9; ++row) EXPECT_EQ(std::set(all.of_row(row).begin(), all.of_row(row).end()).size(), 9);
}

TEST(Mata, SearchFindsTheBestMappingAmongTheCandidates) {
  Random random(3);
  RestrictedSearch search;
  int held_back = 0;
  for (int trial = 0; trial < 400; ++trial) {
    Graph a = small_graph(random, 5);
    Graph b = trial % 8 == 0 ? random_graph(random, {6, 15, 2, 12}) : small_graph(random, 6);
    if (trial % 8 == 0) a = random_graph(random, {5, 10, 2, 12});
    if (a.node_count() > b.node_count()) std::swap(a, b);
    const Costs costs = random_costs(random);
    const CostModel model = costs.model();
    const Candidates candidates = random_candidates(random, a.node_count(), b.node_count(), 1 + random.below(6));
    Problem problem;
    problem.bind(a, b, model);
    Progress progress;
    progress.start(problem);
    search.bind(progress, candidates);
    ASSERT_TRUE(search.run(100'000));

    const double found = model.to_distance(progress.upper);
    const double tolerance = kTolerance * (1 + found);
    Mapping partial;
    ASSERT_NEAR(found, mapping_cost(a, b, costs, progress.mapping), tolerance);
    // Placing the rows that were left over can only do better.
    ASSERT_LE(found, least_among(a, b, costs, candidates, partial) + tolerance);
    held_back += static_cast<int>(found > brute_force(a, b, costs) + tolerance);
  }
  EXPECT_GT(held_back, 20);
}

TEST(Mata, GivesARealPathWhateverTheOrderAndNumbering) {
  Random random(4);
  Guided guided(random_model(random));
  for (int trial = 0; trial < 40; ++trial) {
    const Graph a = trial % 2 == 0 ? small_graph(random, 8) : molecule(random, 12);
    const Graph b = trial % 2 == 0 ? small_graph(random, 8) : molecule(random, 11 + random.below(3));
    const Costs costs = random_costs(random, trial % 4 < 2);
    const Measure settings{
        .method = Method::mata, .effort = trial % 5 == 0 ? 1.0 : 0.0, .top_k = 1 + random.below(4)};
    const Solution found = guided.solve(a, b, costs.model(), settings);
    const double distance = costs.model().to_distance(found.upper);
    EXPECT_NEAR(distance, mapping_cost(a, b, costs, found.mapping), kTolerance * (1 + distance));
    if (trial % 4 >= 2) continue;
    EXPECT_EQ(guided.solve(shuffled(random, b), shuffled(random, a), costs.model(), settings).upper, found.upper);
    EXPECT_EQ(guided.network.predict(guided.embed(a), guided.embed(b)),
              guided.network.predict(guided.embed(shuffled(random, b)), guided.embed(a)));
  }
}

TEST(Mata, NeitherAModelNorMoreEffortMakesAValueWorse) {
  Random random(5);
  Guided guided(random_model(random));
  for (int trial = 0; trial < 4; ++trial) {
    const Graph a = random_graph(random, {14, 40});
    const Graph b = random_graph(random, {16, 50});
    PreparedGraph first(a);
    PreparedGraph second(b);
    const Cost without = guided.model_free.approximate(first, second, kUnitCosts, 0).upper;
    EXPECT_LE(guided.solve(a, b, kUnitCosts, {.method = Method::automatic, .effort = 0, .top_k = 6}).upper,
              without);
    const auto at_effort = [&](double effort) {
      return guided.solve(a, b, kUnitCosts, {.method = Method::mata, .effort = effort, .top_k = 6}).upper;
    };
    EXPECT_LT(at_effort(1), at_effort(0));
    EXPECT_LE(at_effort(4), at_effort(1));
  }
}

TEST(Mata, EveryInstructionSetGivesOneEmbedding) {
  Random random(6);
  const Guided guided(random_model(random));
  const Graph graph = random_graph(random, {90, 3000, 9, 9});
  const std::vector<float> best = guided.embed(graph).nodes;
  for (const InstructionSet set : {InstructionSet::portable, InstructionSet::avx2, InstructionSet::avx512}) {
    limit_instruction_set(set);
    EXPECT_EQ(guided.embed(graph).nodes, best);
  }
}

TEST(Mata, WeightsThatOverflowStillGiveAPathAndANumber) {
  Random random(7);
  Guided guided(random_model(random, 1e30F));
  const Graph a = molecule(random, 14);
  const Graph b = molecule(random, 17);
  const Solution found = guided.solve(a, b, kUnitCosts, {.method = Method::mata, .effort = 0, .top_k = 3});
  EXPECT_EQ(found.upper, mapping_cost(a, b, {}, found.mapping));
  EXPECT_TRUE(std::isfinite(guided.network.predict(guided.embed(a), guided.embed(b))));
}

}  // namespace
}  // namespace ged::test
