#include "gpu/host/packed_tile.hpp"

#include <algorithm>
#include <cstring>

#include "core/bound/summary_bound.hpp"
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

// Device code cannot use the core's own types.
template <class Summary, class Copy>
void copy_bytes(const Summary& summary, Copy& copy) {
  static_assert(sizeof summary == sizeof copy);
  std::memcpy(&copy, &summary, sizeof summary);
}

FilterQuery query_of(const Graph& graph, const CostModel& costs, const FilterTerms& terms) {
  SummaryBound summaries;
  summaries.build(graph, costs, false);
  FilterQuery query{{}, summaries.charge_shift(), terms};
  copy_bytes(summaries.node_charges(), query.charges[0]);
  copy_bytes(summaries.edge_charges(), query.charges[1]);
  return query;
}

}  // namespace

PackedTile::PackedTile(const Workplace& workplace, std::span<const FilterRow> rows, Side side, int most_in_strip)
    : entries_(rows.size()), queries_(side == Side::left ? rows.size() : 0) {
  const ScaledCosts& costs = workplace.costs;
  std::vector<std::vector<uint32_t>> words_of(rows.size());
  workplace.lanes.share_out(count_of(rows), [&](int first, int end) {
    GraphPacker packer(costs);
    BreadthFirst breadth_first;
    Graph graph;
    Graph renumbered;
    for (int i = first; i < end; ++i) {
      decode(rows[i].graph, graph);
      FilterEntry& entry = entries_[i];
      entry.head = head_of(graph, costs);
      words_of[i].resize(entry.head.end_word());
      if (entry.head.nodes > 0) {
        // For the tree bound.
        renumber(graph, breadth_first.order_of(graph), renumbered);
        packer.pack(renumbered, entry.head, words_of[i].data());
      }
      copy_bytes(Signature::of(graph), entry.signature);
      copy_bytes(Sketch::of(graph), entry.sketch);
      entry.rank = rows[i].rank;
      entry.whole_cost = whole_cost(costs, entry.head, words_of[i].data(), side);
      if (side == Side::left) queries_[i] = query_of(graph, costs.model(), rows[i].terms);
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
  const int row_bytes = sizeof(FilterEntry) + (queries_.empty() ? 0 : sizeof(FilterQuery));
  for (int i = 0; i < size(); ++i) {
    const GraphHead& head = entries_[i].head;
    const auto is_full = [&](const Strip& strip) {
      const int entry_bytes = (strip.count + 1) * row_bytes;
      return strip.count == most_in_strip || entry_bytes + 4 * (head.end_word() - strip.first_word) > most_bytes;
    };
    if (strips_.empty() || is_full(strips_.back())) strips_.push_back({i, 0, head.first_word, 0, 0});
    Strip& strip = strips_.back();
    ++strip.count;
    strip.most_arcs = std::max<int>(strip.most_arcs, head.arcs);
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
