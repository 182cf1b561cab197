#include "gpu/jobs/gpu_scan.hpp"

#include "engine/parallel.hpp"

namespace ged::engine {
namespace {

// For each probe, rows of the tile.
using Shortlists = std::vector<std::vector<int>>;

class GpuScan {
 public:
  GpuScan(Gpu& gpu, const JoinTerms& terms, std::span<Probe> probes, const Tile& tile)
      : gpu_(gpu), terms_(terms), probes_(probes), tile_(tile) {}

  void run() {
    if (terms_.max_candidates > 0) return solve(most_alike(terms_.max_candidates));
    // Likely neighbours first, so that the filter has limits to work with.
    Shortlists seeds(probes_.size());
    if (!terms_.is_exact) solve(seeds = most_alike(4 * terms_.k + 24));
    solve(survivors(std::move(seeds)));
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

  Shortlists survivors(Shortlists solved) {
    std::vector<Graph> graphs(probes_.size());
    std::vector<const Graph*> left;
    std::vector<Cost> limits;
    for (size_t i = 0; i < probes_.size(); ++i) {
      decode(probes_[i].graph(), graphs[i]);
      left.push_back(&graphs[i]);
      limits.push_back(probes_[i].greatest_cost(tile_));
      std::ranges::sort(solved[i]);
    }
    Shortlists lists(probes_.size());
    for (const auto& [i, row, lower] : gpu_.filter(left, limits, tile_.graphs())) {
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

void scan_on_gpu(Gpu& gpu, const JoinTerms& terms, std::span<Probe> probes, const Tile& tile) {
  GpuScan(gpu, terms, probes, tile).run();
}

}  // namespace ged::engine
