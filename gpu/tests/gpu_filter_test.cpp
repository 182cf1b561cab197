#include "core/bound/summary_bound.hpp"
#include "gpu/tests/gpu_support.hpp"

namespace ged::test {
namespace {

TEST(GpuFilter, NeverDropsAPairWithinItsLimit) {
  Random random(7);
  int dropped = 0;
  for (int round = 0; round < 60; ++round) {
    const Costs costs = random_costs(random);
    const CostModel model = costs.model();
    const Graph left[] = {small_graph(random, 6), small_graph(random, 6)};
    const Graph right[] = {small_graph(random, 6), small_graph(random, 6), small_graph(random, 6)};
    const Cost limits[] = {cpu_distance({&left[0], &right[0]}, model, true),
                           cpu_distance({&left[1], &right[2]}, model, true)};
    const std::vector<Survivor> survivors = filter_with(*open_checked(model, 1, 2 << 20), {{&left[0], &left[1]}},
                                                        limits, {{&right[0], &right[1], &right[2]}});
    for (int pair = 0; pair < 6; ++pair) {
      const double distance = brute_force(left[pair / 3], right[pair % 3], costs);
      const auto kept = std::ranges::find(survivors, pair, [](const Survivor& s) { return 3 * s.left + s.right; });
      if (kept == survivors.end()) {
        EXPECT_GT(cpu_distance({&left[pair / 3], &right[pair % 3]}, model, true), limits[pair / 3]) << round;
        ++dropped;
      } else {
        EXPECT_LE(model.to_distance(kept->lower), distance * (1 + kTolerance)) << round;
        EXPECT_LE(kept->lower, limits[pair / 3]) << round;
      }
    }
  }
  EXPECT_GE(dropped, 60);
}

TEST(GpuFilter, RefutesWhatSignaturesCannotAtEverySize) {
  Random random(8);
  for (const int atoms : {20, 40, 60, 95, 200}) {
    const Graph graph = molecule(random, atoms);
    const Graph near = edited(random, graph, 3);
    const Graph far = molecule(random, atoms);
    const Cost limit = std::max(3, lower_bound(Signature::of(graph), Signature::of(far)));
    const auto survivors =
        filter_with(*open_checked(kUnitCosts, 1, 2 << 20), {{&graph}}, {{limit}}, {{&near, &far}});
    // The largest is beyond the kernels, and keeps its signature bound.
    ASSERT_EQ(survivors.size(), atoms <= gpu::kMostNodes ? 1 : 2) << atoms;
    EXPECT_EQ(survivors[0].right, 0);
    EXPECT_LE(survivors[0].lower, 3);
  }
}

TEST(GpuFilter, KeepsARelativeLimitForEachPair) {
  Random random(13);
  const auto accelerator = open_checked(kUnitCosts, 1, 2 << 20);
  int dropped = 0;
  for (int round = 0; round < 20; ++round) {
    const Graph a = molecule(random, 3 + random.below(4));
    const Graph b = molecule(random, 3 + random.below(4));
    const double share =
        brute_force(a, b, {}) / (a.node_count() + a.edge_count() + b.node_count() + b.edge_count());
    const std::string encoded[] = {encode(a), encode(b)};
    const auto right = accelerator->pack_tile({{{encoded[1]}}});
    EXPECT_EQ(accelerator->filter({{{encoded[0], {kInfiniteCost, share}}}}, *right).size(), 1) << round;
    dropped += static_cast<int>(accelerator->filter({{{encoded[0], {kInfiniteCost, share / 3}}}}, *right).empty());
  }
  EXPECT_GE(dropped, 10);
}

// With no limit every pair survives, which fills the queues and takes several copies to bring back.
TEST(GpuFilter, GivesOneAnswerHoweverLittleMemoryThereIs) {
  Random random(9);
  std::deque<Graph> graphs;
  std::vector<const Graph*> all(1100);
  for (const Graph*& graph : all) graph = &graphs.emplace_back(molecule(random, 4 + random.below(30)));
  const std::span lefts = std::span(all).first(70);
  std::vector<Cost> limits(lefts.size(), kInfiniteCost);
  for (size_t i = 0; i < limits.size(); i += 4) limits[i] = 1;

  const auto roomy = listed(filter_with(*gpu::open_emulated(kUnitCosts), lefts, limits, all));
  EXPECT_EQ(listed(filter_with(*open_checked(kUnitCosts, 4, 5 << 20), lefts, limits, all)), roomy);
  std::vector<std::tuple<int, int, Cost>> expected;
  expected.reserve(all.size());
  for (int k = 0; k < count_of(all); ++k)
    expected.emplace_back(69, k, lower_bound(Signature::of(*all[69]), Signature::of(*all[k])));
  EXPECT_TRUE(std::ranges::is_sorted(roomy));
  EXPECT_EQ(decltype(expected)(std::ranges::lower_bound(roomy, std::tuple(69, 0, Cost{0})), roomy.end()), expected);
  EXPECT_THROW(open_checked(kUnitCosts, 4, 1 << 20), DeviceFailure);

  auto later = roomy;
  std::erase_if(later, [](const auto& pair) { return std::get<1>(pair) <= std::get<0>(pair); });
  EXPECT_EQ(listed(filter_with(*gpu::open_emulated(kUnitCosts), lefts, limits, all, true)), later);
}

TEST(GpuFilter, UsesSignaturesAloneWhenCostsNameTooManyLabels) {
  Costs costs;
  for (int label = 0; label < 500; ++label) costs.nodes.labels[std::to_string(label)].del = 2;
  Random random(10);
  const Graph small = molecule(random, 12);
  const Graph large = molecule(random, 40);
  const auto accelerator = open_checked(costs.model(), 1, 2 << 20);
  EXPECT_EQ(listed(filter_with(*accelerator, {{&small}}, {{5}}, {{&large, &small}})), listed({{0, 1, 0}}));
  EXPECT_FALSE(search_with(*accelerator, {{&small, &large}})[0].handled);
}

// With the distance itself as the limit, a bound that is too high by any amount loses the pair.
TEST(GpuFilter, KeepsLargerPairsAtTheirExactDistance) {
  Random random(14);
  for (int round = 0; round < 60; ++round) {
    const CostModel model = random_costs(random).model();
    const Graph a = sparse_graph(random, 9 + random.below(6));
    const Graph b = round % 2 == 0 ? edited(random, a, 3) : sparse_graph(random, 1 + random.below(11));
    const Cost distance = cpu_distance({&a, &b}, model, true);
    EXPECT_EQ(filter_with(*open_checked(model, 1, 2 << 20), {{&a}}, {{distance}}, {{&b}}).size(), 1) << round;
  }
}

// Wide enough that some parents are outside the forest's window, and with hubs.
TEST(GpuFilter, KeepsBushyGraphsWithinTheirEdits) {
  Random random(15);
  for (int round = 0; round < 30; ++round) {
    const int nodes = 20 + random.below(20);
    const Graph a = random_graph(random, {nodes, nodes + random.below(nodes)});
    const Graph b = edited(random, a, random.below(3));
    const Cost distance = cpu_distance({&a, &b}, kUnitCosts, true);
    EXPECT_EQ(filter_with(*open_checked(kUnitCosts, 1, 2 << 20), {{&a}}, {{distance}}, {{&b}}).size(), 1) << round;
  }
}

// Counts the pairs that reach each kernel.
class CountingDevice final : public gpu::Device {
 public:
  explicit CountingDevice(std::map<gpu::Kernel, int>& teams) : teams_(teams) {}

  std::string name() const override { return "counting"; }
  gpu::SharedMemory shared_memory() const override { return gpu::kH100SharedMemory; }
  std::unique_ptr<gpu::Stream> open_stream(int device_bytes, int staging_bytes) override {
    return std::make_unique<CountingStream>(teams_, device_bytes, staging_bytes);
  }

 private:
  struct CountingStream final : gpu::EmulatedStream<CheckedTeam> {
    CountingStream(std::map<gpu::Kernel, int>& teams, int device_bytes, int staging_bytes)
        : EmulatedStream(device_bytes, staging_bytes, gpu::kH100SharedMemory), teams(teams) {}
    void launch(const gpu::Launch& launch) override {
      teams[launch.kernel] += launch.teams;
      EmulatedStream::launch(launch);
    }

    std::map<gpu::Kernel, int>& teams;
  };

  std::map<gpu::Kernel, int>& teams_;
};

// Molecules to filter one of them against.
struct Library {
  Library(Random& random, int count, int least_atoms, int most_atoms) {
    for (int k = 0; k < count; ++k) {
      graphs.push_back(molecule(random, least_atoms + random.below(most_atoms - least_atoms + 1)));
      rows.push_back({encoded.emplace_back(encode(graphs.back())), {}, k});
    }
  }

  std::vector<Survivor> filter(const gpu::Accelerator& accelerator, const gpu::FilterTerms& terms) const {
    return accelerator.filter({{{encoded[0], terms}}}, *accelerator.pack_tile(rows));
  }

  std::vector<Graph> graphs;
  std::deque<std::string> encoded;
  std::vector<gpu::FilterRow> rows;
};

TEST(GpuFilter, SparesMostPairsADescent) {
  Random random(16);
  std::map<gpu::Kernel, int> teams;
  const auto accelerator = gpu::open_accelerator(std::make_unique<CountingDevice>(teams), kUnitCosts, {1, 2 << 20});
  EXPECT_EQ(Library(random, 200, 22, 26).filter(*accelerator, {10}).size(), 1);
  EXPECT_GE(teams[gpu::Kernel::map_forests], 50);
  EXPECT_LE(teams[gpu::Kernel::refute], teams[gpu::Kernel::map_forests] / 5);
}

TEST(GpuFilter, ChargesSignaturesAsTheCpuDoes) {
  Random random(17);
  const Library library(random, 40, 3, 40);
  for (int round = 0; round < 30; ++round) {
    const CostModel model = random_costs(random).model();
    SummaryBound on_cpu;
    on_cpu.build(library.graphs[0], model, false);
    const auto survivors = library.filter(*open_checked(model, 1, 2 << 20), {kInfiniteCost});
    ASSERT_EQ(survivors.size(), library.graphs.size());
    for (const auto& [left, right, lower] : survivors) {
      const Signature row = Signature::of(library.graphs[right]);
      const Cost counted = lower_bound(on_cpu.signature(), row) * model.cheapest_edit();
      EXPECT_EQ(lower, std::max(on_cpu.for_signature(row), counted)) << round;
    }
  }
}

TEST(GpuFilter, TakesRowsInTheOrderOfTheCpusEstimate) {
  Random random(18);
  // Two strips of a tile.
  const Library library(random, 1200, 4, 12);
  const Graph& query = library.graphs[0];
  std::vector<int64_t> order;
  for (const Graph& row : library.graphs) {
    const int estimated = estimate(Signature::of(query), Sketch::of(query), Signature::of(row), Sketch::of(row));
    order.push_back(gpu::unlikeness_of(estimated, count_of(order)));
  }
  std::vector<int64_t> sorted = order;
  std::ranges::sort(sorted);
  std::vector<int64_t> taken;
  const gpu::FilterTerms wave{.limit = kInfiniteCost, .first_unlikeness = sorted[7], .end_unlikeness = sorted[700]};
  for (const Survivor& pair : library.filter(*gpu::open_emulated(kUnitCosts), wave))
    taken.push_back(order[pair.right]);
  std::ranges::sort(taken);
  EXPECT_TRUE(std::ranges::equal(taken, std::span(sorted).subspan(7, 693)));
}

TEST(GpuFilter, DropsTheLateRowsOfATie) {
  Random random(19);
  Library library(random, 6, 20, 20);
  for (gpu::FilterRow& row : library.rows) row.graph = library.encoded[0];
  const gpu::FilterTerms terms{.limit = 0, .first_late_rank = 2, .late_limit = -1};
  EXPECT_EQ(listed(library.filter(*open_checked(kUnitCosts, 1, 2 << 20), terms)), listed({{0, 0, 0}, {0, 1, 0}}));
}

}  // namespace
}  // namespace ged::test
