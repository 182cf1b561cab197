#include <algorithm>
#include <cstring>
#include <tuple>

#include "core/bound/signature.hpp"
#include "gpu/host/batches.hpp"
#include "gpu/host/graph_packer.hpp"

namespace ged::gpu {
namespace {

constexpr SizeGroup kFilterGroups[kSizeGroups] = {{shared_bytes_for(8), 128},
                                                  {shared_bytes_for(4), 256},
                                                  {shared_bytes_for(2), 512},
                                                  {shared_bytes_for(1), 1024}};

// Each resumes the one before. Found by random search for the least work, searches of the survivors included, in
// top-10 joins of molecules. Any values give a valid bound.
constexpr Schedule kRefutingSchedules[kFilterStages] = {
    {4, 652, 580, 1023, 527, 970, 2700, 86, 226, 199},
    {4, 244, 652, 862, 685, 1231, 1990, 74, 0, 0},
    {8, 214, 731, 961, 609, 542, 1910, 30, 0, 0},
    {13, 67, 830, 902, 879, 109, 1222, 25, 0, 0},
};

constexpr int kMostRightsInBatch = 1024;

// The graphs of one side of a tile, packed once, and cut into strips that fit a batch.
class TileSide {
 public:
  struct Strip {
    int first;
    int count;
    int first_word;
    int words;
  };

  // Only the left side has limits.
  TileSide(const Workplace& workplace, std::span<const Graph* const> graphs, std::span<const Cost> limits,
           int most_in_strip)
      : entries_(graphs.size()) {
    const ScaledCosts& costs = workplace.costs;
    const int most_bytes = (workplace.lanes.staging_bytes() - costs.bytes()) / 2 - 64;
    size_t words = 0;
    for (int i = 0; i < count_of(graphs); ++i) {
      GraphHead& head = entries_[i].head = head_of(*graphs[i], costs);
      const auto is_full = [&](const Strip& strip) {
        const auto bytes =
            (strip.count + 1) * sizeof(FilterEntry) + 4 * static_cast<size_t>(strip.words + head.end_word());
        return strip.count == most_in_strip || bytes > static_cast<size_t>(most_bytes);
      };
      if (strips_.empty() || is_full(strips_.back())) strips_.push_back({i, 0, static_cast<int>(words), 0});
      Strip& strip = strips_.back();
      ++strip.count;
      strip.words += head.end_word();
      head.first_word = static_cast<int>(words);
      words = head.end_word();
    }
    words_.resize(words);
    workplace.lanes.share_out(count_of(graphs), [&](int first, int end) {
      GraphPacker packer(costs);
      for (int i = first; i < end; ++i) {
        FilterEntry& entry = entries_[i];
        packer.pack(*graphs[i], entry.head, words_.data());
        const Signature signature = Signature::of(*graphs[i]);
        static_assert(sizeof(signature) == sizeof(entry.signature));
        std::memcpy(entry.signature, &signature, sizeof(signature));
        entry.whole_cost = whole_cost(costs, entry.head, !limits.empty());
        entry.limit = limits.empty() ? 0 : limits[i];
      }
    });
  }

  const std::vector<Strip>& strips() const { return strips_; }

  void copy(const Strip& strip, FilterEntry* entries, uint32_t* words, int first_word) const {
    std::copy_n(words_.begin() + strip.first_word, strip.words, words + first_word);
    for (int i = 0; i < strip.count; ++i) {
      entries[i] = entries_[strip.first + i];
      entries[i].head.first_word += first_word - strip.first_word;
    }
  }

 private:
  Cost whole_cost(const ScaledCosts& costs, const GraphHead& head, bool is_deleted) const {
    const auto cost = [&](const LabelClasses& classes, int key) {
      return is_deleted ? classes.del(words_[key]) : classes.ins(words_[key]);
    };
    Cost nodes = 0;
    Cost arcs = 0;
    for (int i = 0; i < head.nodes; ++i) {
      nodes += cost(costs.nodes(), head.first_node_key() + PackedNode{words_[head.first_word + i]}.label());
    }
    for (int i = 0; i < head.arcs; ++i) {
      arcs += cost(costs.edges(), head.first_edge_key() + PackedArc{words_[head.first_arc() + i]}.label());
    }
    return nodes + arcs / 2;
  }

  std::vector<FilterEntry> entries_;
  std::vector<uint32_t> words_;
  std::vector<Strip> strips_;
};

// A batch is a strip of each side. Its queues and its list of survivors have room for all of its pairs.
class FilterBatches {
 public:
  FilterBatches(const Workplace& workplace, std::span<const Graph* const> left, std::span<const Cost> limits,
                std::span<const Graph* const> right)
      : workplace_(workplace),
        left_(workplace, left, limits, most_pairs() / std::min(count_of(right), kMostRightsInBatch)),
        right_(workplace, right, {}, kMostRightsInBatch) {
    for (const TileSide::Strip& lefts : left_.strips()) {
      for (const TileSide::Strip& rights : right_.strips()) batches_.push_back({lefts, rights, 0, {}});
    }
  }

  std::vector<Survivor> run() {
    workplace_.lanes.run_batches(count_of(batches_), [&](int number, int stage, Stream& stream) {
      Batch& batch = batches_[number];
      if (stage >= 2) return fetch_survivors(batch, stage == 2, stream);
      stage == 0 ? start_signatures(batch, stream) : start_refuting(batch, stream);
      return true;
    });
    std::vector<Survivor> all;
    for (Batch& batch : batches_) {
      all.insert(all.end(), batch.survivors.begin(), batch.survivors.end());
      batch.survivors = std::vector<Survivor>();
    }
    // Each batch is sorted, and those of one left strip are in order of their right strips.
    std::ranges::stable_sort(all, {}, &Survivor::left);
    return all;
  }

 private:
  struct Batch {
    TileSide::Strip left, right;
    int survivor_count;
    std::vector<Survivor> survivors;
  };

  int most_pairs() const {
    const int spare = workplace_.lanes.device_bytes() - workplace_.lanes.staging_bytes() - 64;
    return spare / static_cast<int>(kSizeGroups * sizeof(int) + sizeof(Survivor));
  }

  Launch arrange(const Batch& batch) const {
    const int pairs = batch.left.count * batch.right.count;
    Arrangement memory(workplace_.costs.bytes());
    Launch launch{Kernel::compare_signatures, batch.left.count, {0, 256}, {}, workplace_.costs.tables(), {}, {}};
    FilterArguments& tile = launch.filter;
    tile.left = memory.add<FilterEntry>(batch.left.count);
    tile.right = memory.add<FilterEntry>(batch.right.count);
    launch.words = memory.add<uint32_t>(batch.left.words + batch.right.words);
    tile.counts = memory.add<int>(kSizeGroups + 1);
    tile.queues = memory.add<int>(kSizeGroups * pairs);
    tile.survivors = memory.add<Survivor>(pairs);
    tile.first_left = batch.left.first;
    tile.first_right = batch.right.first;
    tile.cheapest_edit = workplace_.costs.model().cheapest_edit();
    for (int group = 0; group < kSizeGroups; ++group) {
      tile.group_bytes[group] = std::min(kFilterGroups[group].shared_bytes, workplace_.most_shared_bytes);
    }
    std::ranges::copy(kRefutingSchedules, tile.stages);
    return launch;
  }

  static void download_counts(const Launch& launch, Stream& stream) {
    stream.download(launch.filter.counts.offset, launch.filter.counts.end() - launch.filter.counts.offset);
  }

  void start_signatures(const Batch& batch, Stream& stream) const {
    const Launch launch = arrange(batch);
    const FilterArguments& tile = launch.filter;
    unsigned char* staging = stream.staging();
    workplace_.costs.copy_into(staging);
    left_.copy(batch.left, tile.left.in(staging), launch.words.in(staging), 0);
    right_.copy(batch.right, tile.right.in(staging), launch.words.in(staging), batch.left.words);
    std::fill_n(tile.counts.in(staging), tile.counts.count, 0);
    stream.upload(tile.counts.end());
    stream.launch(launch);
    download_counts(launch, stream);
  }

  // The host reads the queues' lengths first: even an empty team of the largest group would wait for a whole
  // multiprocessor to fall idle.
  void start_refuting(const Batch& batch, Stream& stream) const {
    Launch launch = arrange(batch);
    launch.kernel = Kernel::refute;
    int queued[kSizeGroups];
    std::memcpy(queued, stream.staging(), sizeof(queued));
    for (int group = kSizeGroups - 1; group >= 0; --group) {
      launch.teams = queued[group];
      launch.size = {launch.filter.group_bytes[group], kFilterGroups[group].threads};
      launch.filter.group = group;
      if (launch.teams > 0) stream.launch(launch);
    }
    download_counts(launch, stream);
  }

  // As many at a time as the staging memory holds. Returns whether more are on their way.
  bool fetch_survivors(Batch& batch, bool is_first, Stream& stream) const {
    constexpr int kBytes = sizeof(Survivor);
    const auto next_count = [&] {
      return std::min(batch.survivor_count - count_of(batch.survivors), workplace_.lanes.staging_bytes() / kBytes);
    };
    if (is_first) {
      batch.survivor_count = Place<int>{}.in(stream.staging())[kSizeGroups];
    } else {
      const Survivor* arrived = Place<Survivor>{}.in(stream.staging());
      batch.survivors.insert(batch.survivors.end(), arrived, arrived + next_count());
    }
    if (next_count() == 0) {
      std::ranges::sort(batch.survivors, {},
                        [](const Survivor& pair) { return std::tuple(pair.left, pair.right); });
      return false;
    }
    stream.download(arrange(batch).filter.survivors.offset + count_of(batch.survivors) * kBytes,
                    next_count() * kBytes);
    return true;
  }

  const Workplace& workplace_;
  const TileSide left_, right_;
  std::vector<Batch> batches_;
};

}  // namespace

std::vector<Survivor> filter_in_batches(const Workplace& workplace, std::span<const Graph* const> left,
                                        std::span<const Cost> limits, std::span<const Graph* const> right) {
  if (left.empty() || right.empty()) return {};
  return FilterBatches(workplace, left, limits, right).run();
}

}  // namespace ged::gpu
