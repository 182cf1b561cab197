// A join meets each block of left rows with each tile of right rows, so its memory does not grow with either input.

#include <map>

#include "engine/pipeline.hpp"
#include "gpu/host/packed_tile.hpp"
#include "gpu/jobs/gpu_scan.hpp"

namespace ged::engine {
namespace {

// Stored checkpoints count in these, so they are part of the job format.
constexpr int64_t kBlockChunks = 4;
constexpr int64_t kTileChunks = 64;
constexpr int64_t kBlockPositions = kBlockChunks * job::kMostChunkRows;

constexpr size_t kMostCachedTileBytes = size_t{256} << 20;

int64_t groups_of(int64_t count, int64_t size) { return (count + size - 1) / size; }

class Join {
 public:
  Join(const JoinTerms& terms, Gpu* gpu)
      : job_(terms.job),
        terms_(terms),
        gpu_(gpu),
        right_(terms_.is_self_join ? Input::left : Input::right),
        tiles_(groups_of(job_.chunk_count(right_), kTileChunks)),
        resumed_at_(job_.checkpoint()),
        pipeline_(job_, gpu_ != nullptr ? Gpu::kDrivers : job_.threads()) {}

  void run() {
    const int64_t blocks = tiles_ == 0 ? 0 : groups_of(job_.chunk_count(Input::left), kBlockChunks);
    for (int64_t number = 0; number < blocks; ++number) {
      if (checkpoint_after(number, tiles_ - 1, kBlockPositions - 1) <= resumed_at_) continue;
      const std::shared_ptr<Block> block = read_block(number);
      for (int64_t tile = terms_.is_triangular ? number * kBlockChunks / kTileChunks : 0; tile < tiles_; ++tile) {
        add_tasks(block, tile);
        // The next tile's tasks use the same probes.
        if (tile + 1 < tiles_) pipeline_.drain();
      }
    }
    pipeline_.drain();
  }

 private:
  struct Block {
    int64_t number;
    int64_t chunks;
    size_t bytes;
    std::vector<Probe> probes;
  };

  struct RightTile {
    Tile rows;
    std::shared_ptr<const gpu::PackedTile> packed;  // if a GPU filters them

    size_t byte_count() const { return rows.byte_count() + (packed ? packed->byte_count() : 0); }
  };

  // A left row's nearest neighbours are written after the last tile; matches within a distance, after each.
  int64_t checkpoint_after(int64_t block, int64_t tile, size_t probe) const {
    return (block * tiles_ + (terms_.k > 0 ? tiles_ - 1 : tile)) * kBlockPositions + static_cast<int64_t>(probe) +
           1;
  }

  double progress_after(const Block& block, int64_t tile, size_t probes) const {
    const double of_block = (tile + static_cast<double>(probes) / block.probes.size()) / tiles_;
    const double share = (block.number * kBlockChunks + of_block * block.chunks) / job_.chunk_count(Input::left);
    return terms_.is_triangular ? share * (2 - share) : share;
  }

  std::shared_ptr<Block> read_block(int64_t number) {
    const int64_t first = number * kBlockChunks;
    auto block = std::make_shared<Block>(
        Block{number, std::min(kBlockChunks, job_.chunk_count(Input::left) - first), 0, {}});
    for (int64_t i = first; i < first + block->chunks; ++i) {
      const auto chunk = std::make_shared<const Chunk>(job_.read(Input::left, i, 2));
      block->bytes += chunk->byte_count();
      for (int row = 0; row < chunk->row_count(); ++row)
        block->probes.emplace_back(terms_, chunk, row, i * job::kMostChunkRows + row);
    }
    return block;
  }

  // The last tiles are the ones to keep, as a triangular join leaves the first behind.
  std::shared_ptr<const RightTile> tile_at(int64_t number) {
    if (cache_.contains(number)) return cache_[number];
    const int64_t end = std::min((number + 1) * kTileChunks, job_.chunk_count(right_));
    auto tile = std::make_shared<RightTile>(RightTile{{job_, right_, number * kTileChunks, end}, nullptr});
    if (gpu_ != nullptr) tile->packed = pack_for_filter(*gpu_, terms_, tile->rows);
    cache_[number] = tile;
    cached_bytes_ += tile->byte_count();
    while (cached_bytes_ > kMostCachedTileBytes && cache_.size() > 1) {
      cached_bytes_ -= cache_.begin()->second->byte_count();
      cache_.erase(cache_.begin());
    }
    return tile;
  }

  void add_tasks(const std::shared_ptr<Block>& block, int64_t tile_number) {
    const size_t count = block->probes.size();
    size_t first = 0;
    while (first < count && checkpoint_after(block->number, tile_number, first) <= resumed_at_) ++first;
    if (first == count) return;
    const std::shared_ptr<const RightTile> tile = tile_at(tile_number);
    const bool writes = terms_.k == 0 || tile_number == tiles_ - 1;
    for (size_t end = 0; first < count; first = end) {
      end = std::min(count, first + (gpu_ != nullptr ? gpu_probes(terms_) : 1));
      const std::span probes(&block->probes[first], end - first);
      pipeline_.add({[this, block, tile, probes, writes] { return scan(probes, *tile, writes); },
                     block->bytes * probes.size() / count,
                     writes ? checkpoint_after(block->number, tile_number, end - 1) : 0,
                     progress_after(*block, tile_number, end)});
    }
  }

  std::string scan(std::span<Probe> probes, const RightTile& tile, bool writes) {
    if (gpu_ != nullptr) scan_on_gpu(*gpu_, terms_, probes, tile.rows, *tile.packed);
    std::string rows;
    for (Probe& probe : probes) {
      if (gpu_ == nullptr) probe.scan(tile.rows);
      if (writes) rows += probe.take_rows();
    }
    return rows;
  }

  Job& job_;
  const JoinTerms& terms_;
  Gpu* const gpu_;
  const Input right_;
  const int64_t tiles_;
  const int64_t resumed_at_;
  std::map<int64_t, std::shared_ptr<const RightTile>> cache_;
  size_t cached_bytes_ = 0;
  // Last, so that its threads end before what they use does.
  Pipeline pipeline_;
};

}  // namespace

std::string run_join(Job& job) {
  const Evaluator evaluator(job);
  const JoinTerms terms(job, evaluator);
  run_with_gpu_if_any(job, evaluator, [&](Gpu* gpu) { Join(terms, gpu).run(); });
  return {};
}

}  // namespace ged::engine
