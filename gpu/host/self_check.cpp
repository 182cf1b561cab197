#include "gpu/host/self_check.hpp"

#include <future>
#include <numeric>
#include <tuple>

#include "core/cost/problem.hpp"
#include "core/graph/builder.hpp"
#include "core/graph/codec.hpp"
#include "core/random.hpp"

namespace ged::gpu {
namespace {

struct Recipe {
  int nodes;
  int rings;
  // The edited copy has so many nodes relabelled or moved to another neighbour. Many edits make a search take all
  // its rounds, so only the small pairs have them.
  int edits;
};
constexpr Recipe kRecipes[kCheckedSearches] = {{12, 1, 6}, {16, 2, 9}, {20, 2, 12}, {24, 3, 2}, {28, 3, 14},
                                               {36, 4, 3}, {44, 4, 2}, {56, 5, 2},  {76, 7, 1}, {100, 30, 1}};

// Both graphs of a pair come from the same random numbers.
Graph make_check_graph(const Recipe& recipe, bool is_edited) {
  constexpr std::string_view kElements[] = {"C", "C", "C", "C", "N", "O", "S"};
  constexpr std::string_view kBonds[] = {"1", "1", "ar", "2"};
  Random random(recipe.nodes);
  GraphBuilder builder;
  for (int node = 0; node < recipe.nodes; ++node) {
    const int edit = (node + 1) * recipe.edits / recipe.nodes;
    const bool changes = is_edited && edit > node * recipe.edits / recipe.nodes;
    const std::string_view element = kElements[random.below(std::size(kElements))];
    builder.add_node(changes && edit % 2 == 1 ? "P" : element);
    const int step = 1 + (random.below(3) + static_cast<int>(changes && edit % 2 == 0)) % 3;
    if (node > 0) builder.add_edge(node, std::max(0, node - step), kBonds[random.below(std::size(kBonds))]);
  }
  for (int ring = 0; ring < recipe.rings; ++ring) {
    const int first = ring * (recipe.nodes - 5) / recipe.rings;
    builder.add_edge(first, first + 5, "1");
  }
  return builder.finish();
}

Mapping same_numbers(const Graph& graph) {
  Mapping mapping(graph.node_count());
  std::iota(mapping.begin(), mapping.end(), 0);
  return mapping;
}

struct KnownPath {
  Cost cost;
  double relative_cost;
};

KnownPath path_of_edits(const CheckPair& pair, const CostModel& costs) {
  Problem problem;
  problem.bind(pair.original, pair.edited, costs);
  const Cost cost = problem.cost_of(same_numbers(pair.original));
  return {cost,
          cost < problem.rebuild_cost ? static_cast<double>(cost) / static_cast<double>(problem.rebuild_cost) : 1};
}

void require_of_kernels(bool holds, const char* fault) {
  if (!holds) throw DeviceFailure(fault);
}

// Each original meets its edited copy and the larger ones, and must keep its own.
auto checked_filter(const Accelerator& kernels, const std::vector<CheckPair>& pairs, const CostModel& costs) {
  std::vector<std::string> encoded;
  encoded.reserve(2 * pairs.size());
  std::vector<FilterRow> left;
  std::vector<FilterRow> right;
  for (const CheckPair& pair : pairs) {
    const KnownPath path = path_of_edits(pair, costs);
    const int rank = count_of(right);
    left.push_back({encoded.emplace_back(encode(pair.original)), {path.cost, path.relative_cost}, rank});
    right.push_back({encoded.emplace_back(encode(pair.edited)), {}, rank});
  }
  std::vector<std::tuple<int, int, Cost>> survivors;
  size_t kept = 0;
  for (const auto& [i, k, lower] : kernels.filter(left, *kernels.pack_tile(right))) {
    survivors.emplace_back(i, k, lower);
    kept += static_cast<size_t>(i == k && lower <= left[i].terms.limit);
  }
  require_of_kernels(kept == pairs.size(), "its filter lost a pair that is within the limit");
  return survivors;
}

auto checked_search(const Accelerator& kernels, const std::vector<CheckPair>& pairs, const CostModel& costs) {
  std::vector<std::shared_ptr<const PackedGraph>> graphs;
  std::vector<GraphPair> packed;
  packed.reserve(pairs.size());
  for (const CheckPair& pair : pairs) {
    packed.push_back({graphs.emplace_back(kernels.pack(pair.original)).get(),
                      graphs.emplace_back(kernels.pack(pair.edited)).get()});
  }
  // As a model would give them.
  const Mapping candidates = same_numbers(pairs[2].original);
  packed[2].candidates = candidates;
  std::vector<Found> found(pairs.size());
  kernels.search(packed, found);
  for (size_t i = 0; i < pairs.size(); ++i) {
    require_of_kernels(!found[i].handled || found[i].lower <= path_of_edits(pairs[i], costs).cost,
                       "its search proved a bound that is above the distance");
  }
  return found;
}

}  // namespace

std::vector<CheckPair> check_pairs() {
  std::vector<CheckPair> pairs;
  pairs.reserve(std::size(kRecipes));
  for (const Recipe& recipe : kRecipes)
    pairs.push_back({make_check_graph(recipe, false), make_check_graph(recipe, true)});
  return pairs;
}

void check_kernels(const Accelerator& kernels, const CostModel& costs) {
  constexpr size_t kEmulatorBytes = size_t{2} << 20;
  const std::vector<CheckPair> pairs = check_pairs();
  const std::unique_ptr<Accelerator> emulator = open_emulated(costs, {.most_device_bytes = kEmulatorBytes});
  auto on_cpu = std::async(std::launch::async, [&] {
    return std::pair{checked_filter(*emulator, pairs, costs), checked_search(*emulator, pairs, costs)};
  });
  try {
    const auto survivors = checked_filter(kernels, pairs, costs);
    const std::vector<Found> found = checked_search(kernels, pairs, costs);
    const auto [expected_survivors, expected_found] = on_cpu.get();
    require_of_kernels(survivors == expected_survivors, "its filter's bounds are not the CPU's");
    require_of_kernels(found == expected_found, "its search's results are not the CPU's");
  } catch (const DeviceFailure& failure) {
    throw DeviceFailure(std::string("the GPU failed its self-check: ") + failure.what());
  }
}

}  // namespace ged::gpu
