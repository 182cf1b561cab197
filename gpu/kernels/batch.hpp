#pragma once

#include "core/kernels/dual.hpp"
#include "gpu/kernels/filter_terms.hpp"
#include "gpu/kernels/team.hpp"

// What the host and the kernels pass to each other.
namespace ged::gpu {

// The graphs that the kernels take.
inline constexpr int kMostNodes = 128;
inline constexpr int kMostArcs = 384;
inline constexpr int kMostDegree = 16;
inline constexpr int kMostNodeLabels = 24;
inline constexpr int kMostEdgeLabels = 15;
inline constexpr int kNoNode = 255;

// Gains are scaled so that a node's and 16 edges' stay below this. Twice as much fits 16 bits.
inline constexpr int kGainCeiling = 16000;

struct PackedNode {
  uint32_t bits;

  static constexpr PackedNode of(uint32_t first_arc, uint32_t degree, uint32_t label) {
    return {first_arc | degree << 16 | label << 24};
  }
  GED_KERNEL int first_arc() const { return static_cast<int>(bits & 0xffff); }
  GED_KERNEL int degree() const { return static_cast<int>(bits >> 16 & 0xff); }
  GED_KERNEL int end_arc() const { return first_arc() + degree(); }
  GED_ANYWHERE int label() const { return static_cast<int>(bits >> 24); }
};

// The fields are kept doubled, as offsets among 16-bit numbers. That spares a sweep an instruction for each
// address.
struct PackedArc {
  uint32_t bits;

  GED_ANYWHERE static constexpr PackedArc of(uint32_t reverse, uint32_t to, uint32_t label) {
    return {2 * (reverse | to << 16 | label << 24)};
  }
  GED_ANYWHERE int twice_reverse() const { return static_cast<int>(bits & 0xffff); }
  GED_ANYWHERE int twice_to() const { return static_cast<int>(bits >> 16 & 0xff); }
  GED_ANYWHERE int twice_label() const { return static_cast<int>(bits >> 24); }
  GED_ANYWHERE int reverse() const { return twice_reverse() / 2; }
  GED_ANYWHERE int to() const { return twice_to() / 2; }
  GED_ANYWHERE int label() const { return twice_label() / 2; }
};

// Three lists that have at most an entry for each node. Nodes are coloured so that neighbours differ.
struct PackedLists {
  uint32_t bits;

  static constexpr PackedLists of(uint32_t by_colour, uint32_t colour_end, uint32_t lower_twin) {
    return {by_colour | colour_end << 8 | lower_twin << 16};
  }
  // Entry i of the nodes in order of colour and degree.
  GED_KERNEL int by_colour() const { return static_cast<int>(bits & 0xff); }
  // Where colour i ends in that list.
  GED_KERNEL int colour_end() const { return static_cast<int>(bits >> 8 & 0xff); }
  // The next lower twin of node i, or kNoNode.
  GED_KERNEL int lower_twin() const { return static_cast<int>(bits >> 16); }
};

// A graph's words are its nodes, its lists, its arcs, and the keys of its node labels and its edge labels.
struct GraphHead {
  int32_t first_word;
  uint16_t arcs;
  uint8_t nodes;  // 0 for a graph that the kernels do not take
  uint8_t max_degree;
  uint8_t node_labels;
  uint8_t edge_labels;

  GED_ANYWHERE int first_list() const { return first_word + nodes; }
  GED_ANYWHERE int first_arc() const { return first_word + 2 * nodes; }
  GED_ANYWHERE int first_node_key() const { return first_arc() + arcs; }
  GED_ANYWHERE int first_edge_key() const { return first_node_key() + node_labels; }
  GED_ANYWHERE int end_word() const { return first_edge_key() + edge_labels; }
};

// A label that the costs name has its class, from 1, as its key. Any other is of class 0, and its key is a hash
// with this bit set. Labels that collide seem equal, which can only weaken a bound.
inline constexpr uint32_t kHashedKey = 1U << 31;

// An array in a batch's device memory.
template <class Item>
struct Place {
  int offset = 0;
  int count = 0;

  int end() const { return offset + count * static_cast<int>(sizeof(Item)); }
  Item* in(unsigned char* memory) const { return reinterpret_cast<Item*>(memory + offset); }
  template <class Team>
  GED_KERNEL Run<Team, Item> in(const Team& /*team*/, unsigned char* memory) const {
    return {reinterpret_cast<Item*>(memory + offset), count};
  }
};

// What matching two labels gains, times 2^shift and rounded up: [class from][class to] where they differ, and
// then [class] where they are equal.
struct GainTable {
  Place<int16_t> gains;
  int classes;

  template <class Team>
  GED_KERNEL int between(const Team& team, unsigned char* device, uint32_t from_key, uint32_t to_key) const {
    const int from = from_key < kHashedKey ? static_cast<int>(from_key) : 0;
    const int to = to_key < kHashedKey ? static_cast<int>(to_key) : 0;
    return gains.in(team, device)[(from_key == to_key ? classes : from) * classes + to];
  }
};

struct GainTables {
  GainTable nodes;
  GainTable edges;
  int shift;
};

// In a descent, the rows are the graph with fewer nodes.
struct PosedPair {
  GraphHead rows;
  GraphHead columns;
  bool reversed;  // costs are those of editing the columns into the rows
};

inline constexpr int kBeamWidth = 256;
inline constexpr int kMostRounds = 32;
inline constexpr int kCandidateWords = kMostNodes / 32;

struct SearchTask {
  PosedPair pair;
  int32_t first_candidate;  // word of a bit for each row and column, or kNone
  uint8_t rounds;           // the last is among the candidates, if there are any
};

struct SearchResult {
  int32_t bound;  // on the scaled gain
  int32_t has_mapping;
  uint8_t row_of[kMostNodes];  // for each column, or kNoNode
};

struct alignas(16) FilterEntry {
  uint32_t signature[8];
  uint32_t sketch[8];
  GraphHead head;
  int32_t rank;     // as in FilterRow
  Cost whole_cost;  // of deleting a left graph, or inserting a right one
};

inline constexpr int kSignatureBins = 16;  // of nodes, and as many of edges

// What only a left graph has.
struct alignas(16) FilterQuery {
  // As in SummaryBound, for nodes and then for edges.
  struct {
    int16_t leaving[kSignatureBins];
    int16_t entering[kSignatureBins];
  } charges[2];
  int charge_shift;
  FilterTerms terms;
};

// Pairs are grouped by the shared memory that they need, so that small ones run many to a multiprocessor.
struct SizeGroup {
  int shared_bytes;
  int threads;
};
inline constexpr int kSizeGroups = 5;
// The last group is for pairs that outgrow the device's shared memory. Its teams keep theirs in device memory.
// This much holds two graphs at all the limits above.
inline constexpr int kMostTeamBytes = 480 << 10;
// Fewer than elsewhere, since its longer addresses take more registers.
inline constexpr int kWorkspaceThreads = 256;
inline constexpr int kFilterStages = 4;

// The filter has a queue of pairs for each size group, and then one for the forests. After their lengths comes the
// number of survivors.
inline constexpr int kForestQueue = kSizeGroups;
inline constexpr int kFilterQueues = kSizeGroups + 1;
inline constexpr int kSurvivorCount = kFilterQueues;

enum class Kernel { search, compare_signatures, map_forests, refute };

struct SearchArguments {
  Place<SearchTask> tasks;
  Place<SearchResult> results;
  Schedule root, dive;
};

struct FilterArguments {
  Place<FilterEntry> left, right;
  Place<FilterQuery> queries;
  Place<int> counts;
  Place<int> queues;  // [queue][place]: left * right count + right
  Place<Survivor> survivors;
  int first_left, first_right;  // in the tile
  Cost cheapest_edit;
  int group_bytes[kSizeGroups];
  int queue;  // the one to take pairs from
  Schedule stages[kFilterStages];
};

struct Launch {
  Kernel kernel;
  int teams;
  SizeGroup size;
  Place<uint32_t> words;
  GainTables gains;
  SearchArguments search;
  FilterArguments filter;
  // If not empty, the teams' memory, one after another. They are numbered from `first_team`.
  Place<unsigned char> workspace = {};
  int first_team = 0;
};

// The least cost of a mapping whose scaled gain is at most the bound.
GED_ANYWHERE Cost least_cost(Cost rebuild_cost, int bound, int shift) {
  const Cost gain = shift >= 0 ? Cost{bound} >> shift : Cost{bound} * (Cost{1} << -shift);
  return gain < rebuild_cost ? rebuild_cost - gain : 0;
}

}  // namespace ged::gpu
