#include "engine/gpu_scan.hpp"

#include "threads/parallel.hpp"

namespace ged::engine {
namespace {

// A search for the k nearest takes the rows in waves, the most alike first, and each wave lowers the limit for the
// next. They end after so many times k rows, and the last takes the rest.
constexpr size_t kWaveEnds[] = {1, 8, 64};
constexpr size_t kWaves = std::size(kWaveEnds) + 1;
// For one probe: the unlikeness at which each wave starts, and then that at which the last ends.
using WaveEdges = std::array<int64_t, kWaves + 1>;

// For each probe, the rows that may be matches, the likeliest last.
using Shortlists = std::vector<std::vector<gpu::Survivor>>;

// The filter's ranks are positions, counted from the tile's first.
int rank_in(const Tile& tile, int64_t position) {
  return static_cast<int>(std::clamp<int64_t>(position - tile.first_position(), 0, INT32_MAX));
}

class GpuScan {
 public:
  GpuScan(Gpu& gpu, const JoinTerms& terms, std::span<Probe* const> probes, const Tile& tile)
      : gpu_(gpu), terms_(terms), probes_(probes), tile_(tile) {}

  void run(const gpu::PackedTile& packed) {
    std::vector<WaveEdges> edges(probes_.size(), {0, INT64_MAX});
    if (terms_.k > 0) for_each_probe(Stage::filtering, [&](size_t i) { edges[i] = plan_waves(*probes_[i]); });
    for (size_t wave = 0; wave < (terms_.k > 0 ? kWaves : 1); ++wave) solve(survivors(packed, edges, wave));
  }

 private:
  template <class Use>
  void for_each_probe(Stage stage, Use use) {
    parallel_for(terms_.job.threads(), probes_.size(), [&](size_t i) {
      const Stopwatch stopwatch(terms_.job, stage);
      use(i);
    });
  }

  WaveEdges plan_waves(const Probe& probe) const {
    const std::vector<int> rows = probe.candidates(tile_);
    WaveEdges edges{};
    size_t taken = 0;
    const auto end_after = [&](size_t count, int64_t end) {
      for (; taken < std::min(count, rows.size()); ++taken)
        end = std::max(end, gpu::unlikeness_of(probe.estimate_for(tile_, rows[taken]), rows[taken]) + 1);
      return end;
    };
    for (size_t wave = 0; wave + 1 < kWaves; ++wave)
      edges[wave + 1] = end_after(kWaveEnds[wave] * terms_.k, edges[wave]);
    edges[kWaves] = INT64_MAX;
    return edges;
  }

  Shortlists survivors(const gpu::PackedTile& packed, std::span<const WaveEdges> edges, size_t wave) {
    std::vector<gpu::FilterRow> left(probes_.size());
    for_each_probe(Stage::filtering, [&](size_t i) {
      const Probe& probe = *probes_[i];
      left[i] = {probe.graph(),
                 {.limit = probe.greatest_cost(tile_, probe.limit()),
                  .relative_limit = terms_.measure.relative ? probe.limit() : 1,
                  .first_late_rank = rank_in(tile_, probe.first_late_position()),
                  .late_limit = probe.greatest_cost(tile_, just_below(probe.limit())),
                  .first_unlikeness = edges[i][wave],
                  .end_unlikeness = edges[i][wave + 1]},
                 terms_.is_triangular ? rank_in(tile_, probe.position() + 1) : 0};
    });
    const Stopwatch filtering(terms_.job, Stage::filtering);
    Shortlists lists(probes_.size());
    for (const gpu::Survivor& pair : gpu_.kernels().filter(left, packed)) lists[pair.left].push_back(pair);
    for_each_probe(Stage::filtering, [&](size_t i) {
      std::ranges::sort(lists[i], std::greater(), [&](const gpu::Survivor& pair) {
        return std::pair(pair.lower, tile_[pair.right].position);
      });
    });
    return lists;
  }

  // In batches that take an equal share from each list. Where the limits can fall, the first shares are small,
  // since they may rule out the rest.
  void solve(Shortlists lists) {
    for (size_t share = terms_.k > 0 ? terms_.k : Gpu::kBatchPairs;;
         share = std::min(2 * share, Gpu::kBatchPairs)) {
      const auto open = static_cast<size_t>(std::ranges::count_if(lists, [](auto& list) { return !list.empty(); }));
      if (open == 0) return;
      solve_batch(lists, std::min(share, Gpu::kBatchPairs / open));
    }
  }

  void solve_batch(Shortlists& lists, size_t share) {
    std::vector<EncodedPair> pairs;
    std::vector<int> rows;
    std::vector<size_t> starts{0};
    for (size_t i = 0; i < probes_.size(); ++i) {
      for (auto& list = lists[i]; !list.empty() && pairs.size() < starts[i] + share; list.pop_back()) {
        const Tile::Row& right = tile_[list.back().right];
        // A relative value needs the rebuild cost, which the search brings.
        if (terms_.measure.value_of(list.back().lower, 0) > probes_[i]->limit_for(right)) continue;
        rows.push_back(list.back().right);
        pairs.emplace_back(probes_[i]->graph(), right.graph);
      }
      starts.push_back(pairs.size());
    }
    const std::vector<gpu::Found> found = gpu_.search(pairs);
    for_each_probe(Stage::search, [&](size_t i) {
      for (size_t pair = starts[i]; pair < starts[i + 1]; ++pair)
        settle(*probes_[i], tile_[rows[pair]], found[pair]);
    });
  }

  // An exact join takes a distance from the GPU only with its proof.
  void settle(Probe& probe, const Tile::Row& right, const gpu::Found& found) const {
    const auto value_of = [&](Cost cost) { return terms_.measure.value_of(cost, found.rebuild_cost); };
    const bool is_final = found.handled && (terms_.measure.method != Method::exact || found.lower == found.upper);
    is_final ? probe.accept(right, value_of(found.upper)) : probe.solve(right, value_of(found.lower));
  }

  Gpu& gpu_;
  const JoinTerms& terms_;
  std::span<Probe* const> probes_;
  const Tile& tile_;
};

}  // namespace

std::shared_ptr<const gpu::PackedTile> pack_for_filter(const Gpu& gpu, const JoinTerms& terms, const Tile& tile) {
  const Stopwatch reading(terms.job, Stage::reading);
  std::vector<gpu::FilterRow> rows(tile.size());
  for (int row = 0; row < tile.size(); ++row)
    rows[row] = {.graph = tile[row].graph, .rank = rank_in(tile, tile[row].position)};
  return gpu.kernels().pack_tile(rows);
}

void scan_on_gpu(Gpu& gpu, const JoinTerms& terms, std::span<Probe> probes, const Tile& tile,
                 const gpu::PackedTile& packed) {
  std::vector<uint8_t> is_taken(probes.size());
  parallel_for(terms.job.threads(), probes.size(), [&](size_t i) { is_taken[i] = gpu.takes(probes[i].graph()); });
  std::vector<Probe*> taken;
  std::vector<Probe*> others;
  for (size_t i = 0; i < probes.size(); ++i) (is_taken[i] != 0 ? taken : others).push_back(&probes[i]);
  // The others are the slowest, and would hold up every wave.
  std::future<void> on_cpu = std::async(std::launch::async, [&] {
    parallel_for(terms.job.threads(), others.size(), [&](size_t i) { others[i]->scan(tile); });
  });
  GpuScan(gpu, terms, taken, tile).run(packed);
  on_cpu.get();
}

}  // namespace ged::engine
