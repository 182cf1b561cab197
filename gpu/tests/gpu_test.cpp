#include "core/cost/edit_path.hpp"
#include "core/graph/builder.hpp"
#include "gpu/host/self_check.hpp"
#include "gpu/mock/mock_device.hpp"
#include "gpu/tests/gpu_support.hpp"

namespace ged::test {
namespace {

template <class Kernel>
std::string fault_of(Kernel kernel) {
  gpu::Launch launch{};
  launch.size = {64, 32};
  CheckedTeam team(launch);
  alignas(16) unsigned char memory[64];
  team.start(0, memory);
  try {
    kernel(team, gpu::shared_run<int>(team, 0, 32));
  } catch (const std::logic_error& error) {
    return error.what();
  }
  return "";
}

TEST(GpuChecks, CatchFaultyKernels) {
  const auto fill = [](auto& team, auto cells) { team.each(16, [&](int i) { cells[i] = i; }); };
  const auto mirror = [](auto& team, auto cells) { team.each(8, [&](int i) { cells[i] = int{cells[15 - i]}; }); };
  const auto after_barrier = [&](auto kernel) {
    return fault_of([&](auto& team, auto cells) {
      fill(team, cells);
      team.sync();
      kernel(team, cells);
    });
  };
  EXPECT_EQ(after_barrier(mirror), "");
  EXPECT_EQ(fault_of(mirror), "a read of what was never written");
  const std::string race = "a race: a barrier is missing";
  EXPECT_EQ(fault_of([&](auto& team, auto cells) { fill(team, cells), mirror(team, cells); }), race);
  EXPECT_EQ(after_barrier([](auto& team, auto cells) { team.each(cells[1], [&](int) { cells[1] = 0; }); }), race);
  EXPECT_EQ(after_barrier([](auto& team, auto cells) { team.each(2, [&](int i) { cells[0] = i; }); }), race);
  EXPECT_EQ(after_barrier([](auto& team, auto cells) { team.each(1, [&](int) { cells[16] = 0; }); }),
            "shared memory is overrun");
  EXPECT_EQ(after_barrier([](auto&, auto cells) { cells[0] = 0; }), "a write outside a loop");
}

TEST(GpuSearch, BracketsTheDistanceUnderAnyCosts) {
  Random random(1);
  int handled = 0;
  int exact = 0;
  for (int round = 0; round < 40; ++round) {
    const Costs costs = random_costs(random);
    const CostModel model = costs.model();
    Ordered graphs;
    const std::vector<GraphPair> pairs{{graphs.add(sparse_graph(random, 1 + random.below(7))),
                                        graphs.add(sparse_graph(random, 11 + random.below(3)))},
                                       {graphs.add(sparse_graph(random, 11)), graphs.add(sparse_graph(random, 9))}};
    const std::vector<Found> found = search_with(*open_checked(model, 1, 2 << 20), pairs);
    for (size_t i = 0; i < pairs.size(); ++i) {
      if (!found[i].handled) continue;
      const Cost distance = cpu_distance(pairs[i], model, true);
      EXPECT_LE(found[i].lower, distance) << round;
      EXPECT_GE(found[i].upper, distance) << round;
      const double cost = mapping_cost(*pairs[i].from, *pairs[i].to, costs, found[i].mapping);
      EXPECT_NEAR(model.to_distance(found[i].upper), cost, kTolerance * (1 + cost)) << round;
      ++handled;
      exact += static_cast<int>(found[i].upper == distance);
    }
  }
  EXPECT_GE(handled, 40);
  EXPECT_GE(exact, handled - 1);
}

TEST(GpuSearch, IsNoWorseThanTheCpuOnMolecules) {
  Random random(2);
  Ordered graphs;
  const std::vector<GraphPair> pairs = molecule_pairs(random, graphs, 80, 26, 40);
  const std::vector<Found> found = search_with(*gpu::open_emulated(kUnitCosts), pairs);
  Cost excess = 0;
  for (size_t i = 0; i < pairs.size(); ++i) {
    ASSERT_TRUE(found[i].handled);
    excess += found[i].upper - cpu_distance(pairs[i], kUnitCosts, false);
  }
  EXPECT_LE(excess, 0);
}

TEST(GpuSearch, DependsOnlyOnThePair) {
  Random random(3);
  Ordered graphs;
  std::vector<GraphPair> pairs = molecule_pairs(random, graphs, 70, 11, 14);
  pairs.push_back(molecule_pairs(random, graphs, 1, 24, 30)[0]);
  const std::vector<Found> together = search_with(*gpu::open_emulated(kUnitCosts, {3}), pairs);

  // Backwards, with the graphs swapped, on a device with little memory, whose threads run in the other order.
  std::vector<GraphPair> swapped;
  for (size_t i = pairs.size(); i-- > 30;) swapped.push_back({pairs[i].to, pairs[i].from});
  CheckedTeam::runs_backwards = true;
  const std::vector<Found> apart = search_with(*open_checked(kUnitCosts, 2, 3 << 20, 0xff), swapped);
  CheckedTeam::runs_backwards = false;
  for (size_t i = 0; i < swapped.size(); ++i) {
    Found found = apart[i];
    invert(apart[i].mapping, swapped[i].to->node_count(), found.mapping);
    EXPECT_EQ(outcome_of(found), outcome_of(together[pairs.size() - 1 - i])) << i;
  }
}

TEST(GpuSearch, RunsEverySizeGroup) {
  Random random(4);
  Ordered graphs;
  std::vector<GraphPair> pairs;
  for (const int atoms : {25, 40, 60, 97}) {
    const Graph graph = molecule(random, atoms);
    pairs.push_back({graphs.add(graph), graphs.add(edited(random, graph, 2))});
  }
  pairs.push_back({graphs.add(molecule(random, 12)), graphs.add(molecule(random, gpu::kMostNodes))});
  const std::vector<Found> found = search_with(*open_checked(kUnitCosts, 1), pairs);
  for (size_t i = 0; i < pairs.size(); ++i) {
    ASSERT_TRUE(found[i].handled) << i;
    EXPECT_EQ(found[i].upper, cpu_distance(pairs[i], kUnitCosts, true)) << i;
  }
}

// A chain with as many chords as the kernels take.
Graph densest_graph(int nodes, std::string_view last_label) {
  GraphBuilder builder;
  for (int node = 0; node < nodes; ++node) {
    builder.add_node(node + 1 == nodes ? last_label : std::to_string(node % 20));
    builder.add_edge(node, (node + 1) % nodes, "1");
    if (node < nodes / 2) builder.add_edge(node, node + nodes / 2, "2");
  }
  return builder.finish();
}

TEST(GpuCards, GiveTheSameResultsWhateverTheirSharedMemory) {
  Random random(11);
  Ordered graphs;
  // Four of one size, since the least workspace holds fewer.
  std::vector<GraphPair> pairs = molecule_pairs(random, graphs, 3, 20, 24);
  for (const int atoms : {45, 64, 80, 80, 80, 80, 97}) {
    const Graph graph = molecule(random, atoms);
    pairs.push_back({graphs.add(graph), graphs.add(edited(random, graph, 2))});
  }
  std::vector<const Graph*> left;
  std::vector<const Graph*> right;
  for (const GraphPair& pair : pairs) {
    left.push_back(pair.from);
    right.push_back(pair.to);
  }
  const std::vector<Cost> limits(pairs.size(), 20);
  const auto on_h100 = gpu::open_emulated(kUnitCosts);
  const std::vector<Found> found = search_with(*on_h100, pairs);
  const auto survivors = listed(filter_with(*on_h100, left, limits, right));
  ASSERT_TRUE(std::ranges::all_of(found, &Found::handled));
  for (const int kilobytes : {164, 100, 16}) {
    const auto card = gpu::open_accelerator(gpu::open_emulated_device(gpu::shared_memory_of(kilobytes)), kUnitCosts,
                                            {.most_device_bytes = 2 << 20});
    EXPECT_TRUE(search_with(*card, pairs) == found) << kilobytes;
    EXPECT_EQ(listed(filter_with(*card, left, limits, right)), survivors) << kilobytes;
  }
  // Races and unset memory, with every pair in the workspace.
  const auto checked = open_checked(kUnitCosts, 1, 2 << 20, 0xa5, gpu::shared_memory_of(8));
  EXPECT_TRUE(search_with(*checked, {pairs[3]})[0] == found[3]);
}

TEST(GpuCards, TakePairsAtAllTheLimits) {
  const Graph largest = densest_graph(gpu::kMostNodes, "a");
  const Graph other = densest_graph(gpu::kMostNodes, "b");
  const auto card = gpu::open_emulated(kUnitCosts, {.most_device_bytes = 2 << 20});
  const gpu::GraphHead head{0, gpu::kMostArcs, gpu::kMostNodes, gpu::kMostDegree, 1, 1};
  EXPECT_LE(gpu::PairShape({head, head, false}).relaxation_bytes(), gpu::kMostTeamBytes);
  EXPECT_EQ(listed(filter_with(*card, {{&largest}}, {{1}}, {{&other}})), listed({{0, 0, 1}}));

  const Graph rows = densest_graph(100, "a");
  const Found found = search_with(*card, {{&rows, &largest}})[0];
  ASSERT_TRUE(found.handled);
  EXPECT_EQ(found.upper, mapping_cost(rows, largest, {}, found.mapping));
}

std::string self_check_of(std::string_view behaviour, const CostModel& costs = kUnitCosts) {
  try {
    gpu::check_kernels(*gpu::open_accelerator(gpu::open_mock_device(behaviour), costs, {1, 2 << 20}), costs);
  } catch (const DeviceFailure& failure) {
    return failure.what();
  }
  return "passes";
}

TEST(GpuSelfCheck, PassesSoundCardsUnderAnyCosts) {
  EXPECT_EQ(self_check_of("sound"), "passes");
  Random random(12);
  for (int round = 0; round < 3; ++round) EXPECT_EQ(self_check_of("small", random_costs(random).model()), "passes");
}

TEST(GpuSelfCheck, CatchesFaultyCards) {
  for (const auto& [behaviour, cause] : {std::pair{"skips_kernels", "lost a pair"},
                                         {"overstates_bounds", "lost a pair"},
                                         {"faulty_workspace", "lost a pair"},
                                         {"faulty_forests", "lost a pair"},
                                         {"weak_search", "search's results"},
                                         {"garbles_results", "impossible number"},
                                         {"full", "free memory"}}) {
    const std::string said = self_check_of(behaviour);
    EXPECT_NE(said.find(cause), std::string::npos) << behaviour << ": " << said;
  }
}

TEST(GpuSearch, LeavesToTheCpuWhatItDoesWorse) {
  Random random(5);
  Ordered graphs;
  const Graph* usual = graphs.add(molecule(random, 20));
  for (const Graph& other : {Graph(molecule(random, gpu::kMostNodes + 1)), random_graph(random, {20, 60}),
                             random_graph(random, {60, 60, 100}), random_graph(random, {0, 0})}) {
    EXPECT_FALSE(search_with(*gpu::open_emulated(kUnitCosts), {{usual, graphs.add(other)}})[0].handled);
  }
  const CostModel lopsided({1e6, 1e6, 1e6, {}}, {});
  EXPECT_FALSE(search_with(*gpu::open_emulated(lopsided), {{usual, usual}})[0].handled);
  EXPECT_EQ(search_with(*gpu::open_emulated(kUnitCosts), {{usual, usual}})[0].upper, 0);
}

TEST(GpuSearch, CandidatesNeverHarm) {
  Random random(6);
  Ordered graphs;
  for (GraphPair pair : molecule_pairs(random, graphs, 4, 14, 20)) {
    const auto checked = open_checked(kUnitCosts, 1, 2 << 20);
    const Found plain = search_with(*gpu::open_emulated(kUnitCosts), {pair})[0];
    std::vector<int> candidates(3 * static_cast<size_t>(pair.from->node_count()));
    for (int& node : candidates) node = random.below(pair.to->node_count() + 1) - 1;
    pair.candidates = candidates;
    const Found among_candidates = search_with(*checked, {pair})[0];
    EXPECT_LE(among_candidates.upper, plain.upper);
    EXPECT_EQ(among_candidates.lower, plain.lower);
  }
}

}  // namespace
}  // namespace ged::test
