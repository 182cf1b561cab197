#include "gpu/jobs/gpu_scan.hpp"

#include "engine/parallel.hpp"

namespace ged::engine {
namespace {

// For each probe, rows of the tile.
using Shortlists = std::vector<std::vector<int>>;

// The filter's ranks are positions, counted from the tile's first.
int rank_in(const Tile& tile, int64_t position) {
  return static_cast<int>(std::clamp<int64_t>(position - tile.first_position(), 0, INT32_MAX));
}

class GpuScan {
 public:
  GpuScan(Gpu& gpu, const JoinTerms& terms, std::span<Probe> probes, const Tile& tile)
      : gpu_(gpu), terms_(terms), probes_(probes), tile_(tile) {}

  void run(const gpu::PackedTile* packed) {
    if (packed == nullptr) return solve(most_alike(terms_.max_candidates));
    // Likely neighbours first, so that the filter has limits to work with.
    Shortlists seeds(probes_.size());
    if (!terms_.is_exact) solve(seeds = most_alike(4 * terms_.k + 24));
    solve(survivors(*packed, std::move(seeds)));
  }

 private:
  template <class Use>
  void for_each_probe(Stage stage, Use use) {
    parallel_for(terms_.job.threads(), probes_.size(), [&](size_t i) {
      const Stopwatch stopwatch(terms_.job, stage);
      use(i);
    });
  }

  Shortlists most_alike(size_t most) {
    Shortlists lists(probes_.size());
    for_each_probe(Stage::filtering, [&](size_t i) {
      const std::vector<int> rows = probes_[i].candidates(tile_, most);
      lists[i].assign(rows.begin(), rows.end());
    });
    return lists;
  }

  Shortlists survivors(const gpu::PackedTile& packed, Shortlists solved) {
    std::vector<gpu::FilterRow> left(probes_.size());
    for_each_probe(Stage::filtering, [&](size_t i) {
      const Probe& probe = probes_[i];
      left[i] = {.graph = probe.graph(),
                 .limit = probe.greatest_cost(tile_),
                 .rank = terms_.is_triangular ? rank_in(tile_, probe.position() + 1) : 0,
                 .relative_limit = terms_.evaluator.measure().relative ? probe.limit() : 1};
      std::ranges::sort(solved[i]);
    });
    const Stopwatch filtering(terms_.job, Stage::filtering);
    Shortlists lists(probes_.size());
    for (const auto& [i, row, lower] : gpu_.kernels().filter(left, packed)) {
      // A relative value needs the rebuild cost, which the search brings.
      const double least = terms_.evaluator.measure().value_of(lower, 0);
      if (least <= probes_[i].limit_for(tile_[row]) && !std::ranges::binary_search(solved[i], row))
        lists[i].push_back(row);
    }
    return lists;
  }

  // In batches that take an equal share from each list.
  void solve(const Shortlists& lists) {
    for (size_t done = 0;;) {
      const auto open =
          static_cast<size_t>(std::ranges::count_if(lists, [&](auto& list) { return list.size() > done; }));
      if (open == 0) return;
      const size_t end = done + Gpu::kBatchPairs / open;
      solve_batch(lists, done, end);
      done = end;
    }
  }

  void solve_batch(const Shortlists& lists, size_t begin, size_t end) {
    std::vector<EncodedPair> pairs;
    std::vector<int> rows;
    std::vector<size_t> starts{0};
    for (size_t i = 0; i < probes_.size(); ++i) {
      for (size_t at = begin; at < std::min(end, lists[i].size()); ++at) {
        rows.push_back(lists[i][at]);
        pairs.emplace_back(probes_[i].graph(), tile_[rows.back()].graph);
      }
      starts.push_back(pairs.size());
    }
    const std::vector<gpu::Found> found = gpu_.search(pairs);
    for_each_probe(Stage::search, [&](size_t i) {
      for (size_t pair = starts[i]; pair < starts[i + 1]; ++pair)
        settle(probes_[i], tile_[rows[pair]], found[pair]);
    });
  }

  // An exact join takes a distance from the GPU only with its proof.
  void settle(Probe& probe, const Tile::Row& right, const gpu::Found& found) const {
    const auto value_of = [&](Cost cost) { return terms_.evaluator.measure().value_of(cost, found.rebuild_cost); };
    if (found.handled && (!terms_.is_exact || found.lower == found.upper)) {
      probe.accept(right, value_of(found.upper));
    } else if (!found.handled || value_of(found.lower) <= probe.limit_for(right)) {
      probe.solve(right);
    }
  }

  Gpu& gpu_;
  const JoinTerms& terms_;
  std::span<Probe> probes_;
  const Tile& tile_;
};

}  // namespace

std::shared_ptr<const gpu::PackedTile> pack_for_filter(const Gpu& gpu, const JoinTerms& terms, const Tile& tile) {
  if (terms.max_candidates > 0) return nullptr;
  const Stopwatch reading(terms.job, Stage::reading);
  std::vector<gpu::FilterRow> rows(tile.size());
  for (int row = 0; row < tile.size(); ++row)
    rows[row] = {.graph = tile[row].graph, .rank = rank_in(tile, tile[row].position)};
  return gpu.kernels().pack_tile(rows);
}

void scan_on_gpu(Gpu& gpu, const JoinTerms& terms, std::span<Probe> probes, const Tile& tile,
                 const gpu::PackedTile* packed) {
  GpuScan(gpu, terms, probes, tile).run(packed);
}

}  // namespace ged::engine
