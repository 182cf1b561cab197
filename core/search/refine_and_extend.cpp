#include "core/search/first_guesses.hpp"

#include <bit>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "core/random.hpp"
#include "core/search/rooted_views.hpp"

namespace ged {
namespace {

// In visits to nodes and arcs.
constexpr int64_t kGrowthWorkPerArc = 8'000;
constexpr int64_t kMostGrowthWork = 12'000'000;
constexpr int kSeedTurns = 16;
constexpr int kMostRefinements = 10;
// A growth is given up after this many guesses and misfits, and one more for every few pairs.
constexpr int kFreeDoubts = 6;
constexpr int kPairsPerDoubt = 3;
constexpr int kFutileRepairs = 4;
// The search ends once this many first pairs have led to its best result, if that has few misfits.
constexpr int kConfirmations = 4;

// One graph's half of a partial mapping, with the colours that spread from its fixed nodes.
struct GrowingSide {
  explicit GrowingSide(const Graph& given)
      : graph(given), node_keys(keys_of(given.node_names)), edge_keys(keys_of(given.edge_names)) {}

  bool is_free(int node) const { return partner[node] == kNone; }
  uint64_t key_of(int node) const { return node_keys[graph.labels[node]]; }

  void clear() {
    partner.assign(graph.node_count(), kNone);
    for (std::vector<uint64_t>* hashes : {&anchors, &colours, &sums}) hashes->assign(graph.node_count(), 0);
    frontier.clear();
    reached.clear();
  }

  void fix(int node, int other, uint64_t colour) {
    partner[node] = other;
    for (const Arc& arc : graph.arcs_of(node)) {
      if (anchors[arc.to] == 0) frontier.push_back(arc.to);
      anchors[arc.to] += mix(colour + edge_keys[arc.label]);
    }
  }

  // Colours the free nodes by their fixed neighbours. Like spread(), it returns its work.
  int64_t start_colours() {
    for (const int node : reached) colours[node] = 0;
    std::erase_if(frontier, [&](int node) { return !is_free(node); });
    reached = frontier;
    for (const int node : reached) colours[node] = (anchors[node] + key_of(node)) | 1;
    return count_of(reached);
  }

  // A node without a colour adds nothing to its neighbours', so edits beyond the reached nodes have no effect.
  int64_t spread() {
    int64_t work = 0;
    for (int i = 0, end = count_of(reached); i < end; ++i) {
      const int node = reached[i];
      work += 1 + graph.degree(node);
      for (const Arc& arc : graph.arcs_of(node)) {
        if (!is_free(arc.to)) continue;
        if (colours[arc.to] == 0) {
          colours[arc.to] = key_of(arc.to) | 1;
          reached.push_back(arc.to);
        }
        sums[arc.to] += colours[node] * (edge_keys[arc.label] << 1 | 1);
      }
    }
    for (const int node : reached) colours[node] = mix(mix(colours[node]) + std::exchange(sums[node], 0)) | 1;
    return work;
  }

  // The edges from a node to fixed nodes that the other graph lacks, or labels otherwise, at `image`.
  int misfits_at(int node, int image, const GrowingSide& other) const {
    int misfits = 0;
    for (const Arc& arc : graph.arcs_of(node)) {
      if (is_free(arc.to)) continue;
      const int label = other.graph.edge_between(image, partner[arc.to]);
      misfits += static_cast<int>(label == kNone || other.edge_keys[label] != edge_keys[arc.label]);
    }
    return misfits;
  }

  const Graph& graph;
  const std::vector<uint64_t> node_keys, edge_keys;
  Mapping partner;
  std::vector<uint64_t> anchors;  // a hash of the fixed neighbours
  std::vector<uint64_t> colours;  // 0 unless reached
  std::vector<uint64_t> sums;
  std::vector<int> frontier, reached;
};

class RefiningGrower {
 public:
  explicit RefiningGrower(Progress& progress)
      : progress_(progress),
        rows_(*progress.problem->rows),
        columns_(*progress.problem->columns),
        seeds_(find_lookalikes(rows_.graph, columns_.graph)),
        work_left_(std::min(kGrowthWorkPerArc * count_of(rows_.graph.arcs), kMostGrowthWork)) {}

  void run() {
    // For each row, how many growths fixed it to its first lookalike. Starting there would lead to those again.
    std::vector<int> repeats(rows_.graph.node_count());
    for (int turn = 0; turn < kSeedTurns; ++turn) {
      for (const Lookalikes& seed : seeds_) {
        if (work_left_ <= 0 || progress_.is_settled() || confirmations_ >= kConfirmations) return;
        if (turn == 0 && repeats[seed.row] > 1) continue;
        clear();
        fix(seed.row, seed.columns[turn % count_of(seed.columns)]);
        if (grow()) repair();
        for (const Lookalikes& other : seeds_)
          repeats[other.row] += static_cast<int>(rows_.partner[other.row] == other.columns.front());
      }
    }
  }

 private:
  struct Cell {
    uint64_t colour = 0;
    int rows = 0, columns = 0;
    int column = kNone;
  };

  void clear() {
    rows_.clear();
    columns_.clear();
    pairs_ = misfits_ = guesses_ = next_seed_ = 0;
    work_left_ -= columns_.graph.node_count();
  }

  int misfits_of(int row, int column) {
    work_left_ -= rows_.graph.degree(row) + columns_.graph.degree(column);
    return rows_.misfits_at(row, column, columns_) + columns_.misfits_at(column, row, rows_) +
           static_cast<int>(rows_.key_of(row) != columns_.key_of(column));
  }

  void fix(int row, int column) {
    misfits_ += misfits_of(row, column);
    ++pairs_;
    rows_.fix(row, column, mix(row));
    columns_.fix(column, row, mix(row));
  }

  // False if it was given up.
  bool grow() {
    while (pairs_ < rows_.graph.node_count()) {
      if (work_left_ <= 0 || misfits_ + guesses_ > kFreeDoubts + pairs_ / kPairsPerDoubt) return false;
      if (!refine() && !guess()) start_elsewhere();
    }
    return true;
  }

  // Spreads the colours until they single out some pairs, and fixes those.
  bool refine() {
    work_left_ -= 1 + rows_.start_colours() + columns_.start_colours();
    for (int round = 0; round < kMostRefinements; ++round) {
      poll();
      const int before = pairs_;
      const bool shares_colours = fix_lone_pairs();
      if (pairs_ > before) return true;
      if (!shares_colours) break;
      work_left_ -= rows_.spread() + columns_.spread();
    }
    return false;
  }

  Cell& cell_of(uint64_t colour) {
    const size_t mask = cells_.size() - 1;
    size_t at = (colour >> 32) & mask;
    while (cells_[at].colour != 0 && cells_[at].colour != colour) at = (at + 1) & mask;
    return cells_[at];
  }

  // Returns whether any colour is in both graphs.
  bool fix_lone_pairs() {
    cells_.assign(std::bit_ceil(2 * rows_.reached.size() + 1), {});
    work_left_ -= 2 * count_of(rows_.reached) + count_of(columns_.reached);
    for (const int row : rows_.reached) {
      Cell& cell = cell_of(rows_.colours[row]);
      cell.colour = rows_.colours[row];
      ++cell.rows;
    }
    bool shares_colours = false;
    for (const int column : columns_.reached) {
      Cell& cell = cell_of(columns_.colours[column]);
      shares_colours |= cell.rows > 0;
      ++cell.columns;
      cell.column = column;
    }
    for (const int row : rows_.reached) {
      const Cell& cell = cell_of(rows_.colours[row]);
      if (cell.rows == 1 && cell.columns == 1) fix(row, cell.column);
    }
    return shares_colours;
  }

  // Where symmetry or an edit leaves no pair alone, fixes the one that keeps the most edges.
  bool guess() {
    std::tuple<int, uint64_t, int, int> best{std::numeric_limits<int>::min(), 0, kNone, kNone};
    for (const int row : rows_.frontier) {
      poll();
      const auto arcs = rows_.graph.arcs_of(row);
      const auto fixed =
          static_cast<int>(std::ranges::count_if(arcs, [&](Arc to) { return !rows_.is_free(to.to); }));
      for (const Arc& arc : arcs) {
        if (rows_.is_free(arc.to)) continue;
        for (const Arc& image : columns_.graph.arcs_of(rows_.partner[arc.to])) {
          if (!columns_.is_free(image.to)) continue;
          const int kept = fixed - rows_.misfits_at(row, image.to, columns_);
          const int score = 4 * kept - 2 * misfits_of(row, image.to) -
                            std::abs(rows_.graph.degree(row) - columns_.graph.degree(image.to));
          best = std::max(best, {score, random_.next(), row, image.to});
        }
      }
    }
    if (std::get<2>(best) == kNone) return false;
    ++guesses_;
    fix(std::get<2>(best), std::get<3>(best));
    return true;
  }

  // For a piece that no edge leads to.
  void start_elsewhere() {
    for (; next_seed_ < count_of(seeds_); ++next_seed_) {
      const Lookalikes& seed = seeds_[next_seed_];
      if (!rows_.is_free(seed.row)) continue;
      for (const int column : seed.columns) {
        if (columns_.is_free(column)) return fix(seed.row, column);
      }
    }
    const auto first_free = [](const Mapping& of) {
      return static_cast<int>(std::ranges::find(of, kNone) - of.begin());
    };
    work_left_ -= rows_.graph.node_count() / 4;
    fix(first_free(rows_.partner), first_free(columns_.partner));
  }

  // A pair that was fixed wrongly shows as misfits, so their surroundings are freed and grown again from the rest.
  void repair() {
    Mapping kept;
    std::vector<int> suspects;
    int least = std::numeric_limits<int>::max();
    bool is_whole = true;
    for (int futile = 0; futile < kFutileRepairs && !progress_.is_settled(); ++futile) {
      if (is_whole && misfits_ <= least) {
        if (misfits_ < least) futile = 0;
        least = misfits_;
        kept = rows_.partner;
        Mapping offered = kept;
        progress_.offer(offered);
        suspects.clear();
        for (int row = 0; row < count_of(kept); ++row) {
          if (misfits_of(row, kept[row]) > 0) suspects.push_back(row);
        }
      }
      std::vector<int> freed = suspects;
      Mapping rest = kept;
      for (const int row : freed) rest[row] = kNone;
      for (int ring = 0, next = 0; ring < futile; ++ring) {
        for (const int end = count_of(freed); next < end; ++next) {
          for (const Arc& arc : rows_.graph.arcs_of(freed[next])) {
            if (random_.below(2) == 0 && std::exchange(rest[arc.to], kNone) != kNone) freed.push_back(arc.to);
          }
        }
      }
      clear();
      for (int row = 0; row < count_of(rest); ++row) {
        if (rest[row] != kNone) fix(row, rest[row]);
      }
      is_whole = grow();
    }
    if (least < least_misfits_) confirmations_ = 0;
    least_misfits_ = std::min(least_misfits_, least);
    confirmations_ += static_cast<int>(least == least_misfits_ && least <= kFreeDoubts);
  }

  Progress& progress_;
  GrowingSide rows_, columns_;
  const std::vector<Lookalikes> seeds_;
  int64_t work_left_;
  Random random_{0};
  std::vector<Cell> cells_;

  // Of the current growth.
  int pairs_ = 0;
  int misfits_ = 0;
  int guesses_ = 0;
  int next_seed_ = 0;

  int least_misfits_ = std::numeric_limits<int>::max();
  int confirmations_ = 0;
};

}  // namespace

bool is_mesh_like(const Graph& graph) {
  const int nodes = graph.node_count();
  const int edges = graph.edge_count();
  // Hardly a molecule has five bonds for four atoms, or a hundred atoms and few but carbon.
  const bool has_many_cycles = 4 * edges >= 5 * nodes;
  if (nodes < 16 || !(has_many_cycles || (nodes > 100 && edges >= nodes))) return false;
  if (edges > 6 * nodes || graph.max_degree > std::min(nodes / 2, 32)) return false;
  const std::vector<uint64_t> keys = keys_of(graph.node_names);
  std::map<uint64_t, int> counts;
  int commonest = 0;
  for (const int label : graph.labels) commonest = std::max(commonest, ++counts[keys[label]]);
  return 10 * commonest >= (has_many_cycles ? 8 : 9) * nodes;
}

void refine_and_extend(Progress& progress) { RefiningGrower(progress).run(); }

}  // namespace ged
