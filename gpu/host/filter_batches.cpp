#include <algorithm>
#include <cstring>
#include <tuple>

#include "gpu/host/packed_tile.hpp"
#include "gpu/kernels/forest_kernel.hpp"

namespace ged::gpu {
namespace {

constexpr std::array<Occupancy, kSizeGroups - 1> kFilterOccupancies{{{8, 128}, {4, 256}, {2, 512}, {1, 1024}}};

// Each resumes the one before. Found by random search for the least work, searches of the survivors included, in
// top-10 joins of molecules. Any values give a valid bound.
constexpr Schedule kRefutingSchedules[kFilterStages] = {
    {4, 652, 580, 1023, 527, 970, 2700, 86, 226, 199},
    {4, 244, 652, 862, 685, 1231, 1990, 74, 0, 0},
    {8, 214, 731, 961, 609, 542, 1910, 30, 0, 0},
    {13, 67, 830, 902, 879, 109, 1222, 25, 0, 0},
};

// A batch is a strip of each side. Its queues and its list of survivors have room for all of its pairs.
class FilterBatches {
 public:
  FilterBatches(const Workplace& workplace, std::span<const FilterRow> left, const PackedTile& right)
      : workplace_(workplace),
        groups_(workplace.size_groups(kFilterOccupancies)),
        left_(workplace, left, PackedTile::Side::left, most_pairs() / std::min(right.size(), kMostRightsInBatch)),
        right_(right) {
    for (const PackedTile::Strip& lefts : left_.strips()) {
      for (const PackedTile::Strip& rights : right_.strips()) batches_.push_back({lefts, rights, 0, {}});
    }
  }

  std::vector<Survivor> run() {
    workplace_.lanes.run_batches(count_of(batches_), [&](int number, int stage, Stream& stream) {
      Batch& batch = batches_[number];
      if (stage == 0) start_signatures(batch, stream);
      if (stage == 1) start_forests(batch, stream);
      if (stage == 2) start_refuting(batch, stream);
      return stage < 3 || fetch_survivors(batch, stage == 3, stream);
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
    PackedTile::Strip left, right;
    int survivor_count;
    std::vector<Survivor> survivors;
  };

  int most_pairs() const {
    const int spare = workplace_.lanes.batch_bytes() - workplace_.lanes.staging_bytes() - 64;
    return spare / static_cast<int>(kFilterQueues * sizeof(int) + sizeof(Survivor));
  }

  Launch arrange(const Batch& batch) const {
    const int pairs = batch.left.count * batch.right.count;
    Arrangement memory(workplace_.costs.bytes());
    Launch launch{Kernel::compare_signatures, batch.left.count, {0, 256}, {}, workplace_.costs.tables(), {}, {}};
    FilterArguments& tile = launch.filter;
    tile.left = memory.add<FilterEntry>(batch.left.count);
    tile.right = memory.add<FilterEntry>(batch.right.count);
    tile.queries = memory.add<FilterQuery>(batch.left.count);
    launch.words = memory.add<uint32_t>(batch.left.words + batch.right.words);
    tile.counts = memory.add<int>(kSurvivorCount + 1);
    tile.queues = memory.add<int>(kFilterQueues * pairs);
    tile.survivors = memory.add<Survivor>(pairs);
    tile.first_left = batch.left.first;
    tile.first_right = batch.right.first;
    tile.cheapest_edit = workplace_.costs.model().cheapest_edit();
    std::ranges::transform(groups_, tile.group_bytes, &SizeGroup::shared_bytes);
    std::ranges::copy(kRefutingSchedules, tile.stages);
    return launch;
  }

  // What the device says is checked before the host uses it as a size or an index.
  static int checked_count(const Batch& batch, int count) {
    if (count < 0 || count > batch.left.count * batch.right.count)
      throw DeviceFailure("the GPU's filter returned an impossible number of pairs");
    return count;
  }
  static void check_survivors(const Batch& batch) {
    const auto has = [](const PackedTile::Strip& strip, int row) {
      return row >= strip.first && row < strip.first + strip.count;
    };
    for (const Survivor& pair : batch.survivors) {
      if (!has(batch.left, pair.left) || !has(batch.right, pair.right))
        throw DeviceFailure("the GPU's filter returned a pair that it was not given");
    }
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
    std::ranges::copy(left_.queries_of(batch.left), tile.queries.in(staging));
    std::fill_n(tile.counts.in(staging), tile.counts.count, 0);
    stream.upload(tile.counts.end());
    stream.launch(launch);
    download_counts(launch, stream);
  }

  // A team is one warp, since it takes the rows one after another.
  void start_forests(const Batch& batch, Stream& stream) const {
    Launch launch = arrange(batch);
    launch.kernel = Kernel::map_forests;
    launch.teams = checked_count(batch, Place<int>{}.in(stream.staging())[kForestQueue]);
    launch.size = {forest_bytes(std::max(batch.left.most_arcs, batch.right.most_arcs)), 32};
    launch.filter.queue = kForestQueue;
    if (launch.teams > 0) stream.launch(launch);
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
      launch.teams = checked_count(batch, queued[group]);
      launch.size = groups_[group];
      launch.filter.queue = group;
      if (launch.teams > 0) workplace_.launch(launch, group, stream);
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
      batch.survivor_count = checked_count(batch, Place<int>{}.in(stream.staging())[kSurvivorCount]);
    } else {
      const Survivor* arrived = Place<Survivor>{}.in(stream.staging());
      batch.survivors.insert(batch.survivors.end(), arrived, arrived + next_count());
    }
    if (next_count() == 0) {
      check_survivors(batch);
      std::ranges::sort(batch.survivors, {},
                        [](const Survivor& pair) { return std::tuple(pair.left, pair.right); });
      return false;
    }
    stream.download(arrange(batch).filter.survivors.offset + count_of(batch.survivors) * kBytes,
                    next_count() * kBytes);
    return true;
  }

  const Workplace& workplace_;
  const SizeGroups groups_;
  const PackedTile left_;
  const PackedTile& right_;
  std::vector<Batch> batches_;
};

}  // namespace

std::vector<Survivor> filter_in_batches(const Workplace& workplace, std::span<const FilterRow> left,
                                        const PackedTile& right) {
  if (left.empty() || right.size() == 0) return {};
  return FilterBatches(workplace, left, right).run();
}

}  // namespace ged::gpu
