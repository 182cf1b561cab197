#include "gpu/host/packed_tile.hpp"

#include <algorithm>
#include <cstring>

#include "core/bound/signature.hpp"
#include "core/graph/codec.hpp"
#include "gpu/host/graph_packer.hpp"

namespace ged::gpu {
namespace {

// Of deleting a left graph, or inserting a right one.
Cost whole_cost(const ScaledCosts& costs, const GraphHead& head, const uint32_t* words, PackedTile::Side side) {
  const auto cost = [&](const LabelClasses& classes, int key) {
    return side == PackedTile::Side::left ? classes.del(words[key]) : classes.ins(words[key]);
  };
  Cost nodes = 0;
  Cost arcs = 0;
  for (int i = 0; i < head.nodes; ++i) {
    nodes += cost(costs.nodes(), head.first_node_key() + PackedNode{words[head.first_word + i]}.label());
  }
  for (int i = 0; i < head.arcs; ++i) {
    arcs += cost(costs.edges(), head.first_edge_key() + PackedArc{words[head.first_arc() + i]}.label());
  }
  return nodes + arcs / 2;
}

}  // namespace

PackedTile::PackedTile(const Workplace& workplace, std::span<const FilterRow> rows, Side side, int most_in_strip)
    : entries_(rows.size()) {
  const ScaledCosts& costs = workplace.costs;
  std::vector<std::vector<uint32_t>> words_of(rows.size());
  workplace.lanes.share_out(count_of(rows), [&](int first, int end) {
    GraphPacker packer(costs);
    Graph graph;
    for (int i = first; i < end; ++i) {
      decode(rows[i].graph, graph);
      FilterEntry& entry = entries_[i];
      entry.head = head_of(graph, costs);
      words_of[i].resize(entry.head.end_word());
      packer.pack(graph, entry.head, words_of[i].data());
      const Signature signature = Signature::of(graph);
      static_assert(sizeof(signature) == sizeof(entry.signature));
      std::memcpy(entry.signature, &signature, sizeof(signature));
      entry.rank = rows[i].rank;
      entry.whole_cost = whole_cost(costs, entry.head, words_of[i].data(), side);
      entry.limit = rows[i].limit;
      entry.relative_limit = rows[i].relative_limit;
    }
  });
  for (size_t i = 0; i < rows.size(); ++i) {
    entries_[i].head.first_word = count_of(words_);
    words_.insert(words_.end(), words_of[i].begin(), words_of[i].end());
  }
  words_.shrink_to_fit();
  // The staging memory holds a strip of each side, with some padding.
  cut_strips(most_in_strip, (workplace.lanes.staging_bytes() - costs.bytes()) / 2 - 64);
}

void PackedTile::cut_strips(int most_in_strip, int most_bytes) {
  for (int i = 0; i < size(); ++i) {
    const GraphHead& head = entries_[i].head;
    const auto is_full = [&](const Strip& strip) {
      const int entry_bytes = (strip.count + 1) * static_cast<int>(sizeof(FilterEntry));
      return strip.count == most_in_strip || entry_bytes + 4 * (head.end_word() - strip.first_word) > most_bytes;
    };
    if (strips_.empty() || is_full(strips_.back())) strips_.push_back({i, 0, head.first_word, 0});
    Strip& strip = strips_.back();
    ++strip.count;
    strip.words = head.end_word() - strip.first_word;
  }
}

void PackedTile::copy(const Strip& strip, FilterEntry* entries, uint32_t* words, int first_word) const {
  std::copy_n(words_.begin() + strip.first_word, strip.words, words + first_word);
  for (int i = 0; i < strip.count; ++i) {
    entries[i] = entries_[strip.first + i];
    entries[i].head.first_word += first_word - strip.first_word;
  }
}

}  // namespace ged::gpu
