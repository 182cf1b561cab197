#include "core/search/exact_searches.hpp"

#include <bit>

#include "core/bound/branch.hpp"
#include "core/random.hpp"

namespace ged {
namespace {

template <class Item>
using ByNode = std::array<Item, kMostSmallSearchNodes>;
using NodeSet = uint32_t;

// Each next row is the one with the most at stake in its edges, above all in those to the rows before it. Where the
// dear costs are settled first, the bound becomes tight on the scale of the cheaper ones.
std::vector<int> order_by_stakes(const Problem& problem) {
  const Graph& graph = *problem.rows;
  const auto stake_in = [&](const Arc& arc) {
    Cost most = 0;
    for (int label = 0; label < problem.columns->edge_names.size(); ++label)
      most = std::max(most, problem.edge_gain(arc.label, label));
    return most;
  };
  std::vector<Cost> stakes(graph.node_count());
  for (const Arc& arc : graph.arcs) stakes[arc.to] += stake_in(arc);
  std::vector<int> order;
  while (count_of(order) < graph.node_count()) {
    const int row = static_cast<int>(std::ranges::max_element(stakes) - stakes.begin());
    order.push_back(row);
    stakes[row] = -kInfiniteCost;
    for (const Arc& arc : graph.arcs_of(row)) stakes[arc.to] += 2 * stake_in(arc);
  }
  return order;
}

// A 64-bit hash stands for the labels of a node's edges to the open nodes.
uint64_t star_key(const Graph& graph, int node, NodeSet open) {
  uint64_t key = 0;
  for (const Arc& arc : graph.arcs_of(node)) key += (open >> arc.to & 1) * mix(arc.label);
  return key;
}

class SmallSearch {
 public:
  SmallSearch(Progress& progress, const Twins& twins)
      : progress_(progress),
        problem_(*progress.problem),
        rows_(*problem_.rows),
        columns_(*problem_.columns),
        order_(order_by_stakes(problem_)),
        mapping_(rows_.node_count(), kNone) {
    invert(twins.next, columns_.node_count(), previous_twin_);
    for (int row = 0; row < rows_.node_count(); ++row) {
      for (int column = 0; column < columns_.node_count(); ++column)
        anchored_[0][row][column] = problem_.node_gain(row, column);
    }
  }

  bool run() { return extend(0, (1U << rows_.node_count()) - 1, (1U << columns_.node_count()) - 1, 0); }

 private:
  struct Child {
    Cost doubled_bound;  // on the gain of the whole mapping
    int column;
  };
  struct KnownStars {
    uint64_t key = 0;  // of two empty stars, which gain nothing
    Cost gain = 0;
  };
  static constexpr int kKnownBits = 12;

  bool can_improve(Cost doubled_gain) const { return problem_.rebuild_cost - doubled_gain / 2 < progress_.upper; }

  // Returns whether it ruled out everything below this level.
  bool extend(int level, NodeSet open_rows, NodeSet open_columns, Cost gain) {
    poll();
    if (open_rows == 0) {
      Mapping complete = mapping_;
      progress_.offer(complete);
      return true;
    }
    if (progress_.should_stop()) return false;
    const int row = order_[level];
    std::array<Child, kMostSmallSearchNodes + 1> children{};
    for (const auto [bound, column] :
         std::span(children.data(), list_children(level, open_rows, open_columns, gain, children))) {
      if (!can_improve(bound)) break;
      anchored_[level + 1] = anchored_[level];
      if (column != kNone) anchor(anchored_[level + 1], row, column);
      mapping_[row] = column;
      const bool is_done = column == kNone ? extend(level + 1, open_rows ^ 1U << row, open_columns, gain)
                                           : extend(level + 1, open_rows ^ 1U << row, open_columns ^ 1U << column,
                                                    gain + anchored_[level][row][column]);
      mapping_[row] = kNone;
      if (!is_done) return false;
    }
    return true;
  }

  void anchor(ByNode<ByNode<Cost>>& gains, int row, int column) const {
    for (const Arc& arc : rows_.arcs_of(row)) {
      for (const Arc& image : columns_.arcs_of(column))
        gains[arc.to][image.to] += problem_.edge_gain(arc.label, image.label);
    }
  }

  // The choices for this level's row, best first. The assignment's prices say how much each must lose at least.
  int list_children(int level, NodeSet open_rows, NodeSet open_columns, Cost gain, std::span<Child> children) {
    const std::span<const int> rows = std::span(order_).subspan(level);
    ByNode<int> columns{};
    ByNode<uint64_t> column_keys{};
    int count = 0;
    for (NodeSet left = open_columns; left != 0; left &= left - 1, ++count)
      column_keys[count] = star_key(columns_, columns[count] = std::countr_zero(left), open_columns);
    ByNode<ByNode<Cost>> gains;
    for (int i = 0; i < count_of(rows); ++i) {
      const uint64_t row_key = star_key(rows_, rows[i], open_rows) * kGoldenRatio;
      for (int k = 0; k < count; ++k) {
        KnownStars& known = known_[(row_key + column_keys[k]) >> (64 - kKnownBits)];
        if (known.key != row_key + column_keys[k])
          known = {row_key + column_keys[k], open_star_gain(rows[i], open_rows, columns[k], open_columns)};
        gains[i][k] = 2 * anchored_[level][rows[i]][columns[k]] + known.gain;
      }
    }
    progress_.work += 100 + 25 * count_of(rows) * count;
    const Cost bound =
        2 * gain + assignment_.solve(count_of(rows), count, [&](int i, int k) { return gains[i][k]; });
    if (!can_improve(bound)) return 0;

    const std::span<const Cost> prices = assignment_.column_prices();
    Cost margin = -kInfiniteCost;
    for (int k = 0; k < count; ++k) margin = std::max(margin, std::max<Cost>(0, gains[0][k]) - prices[k]);
    int listed = 0;
    for (int k = 0; k < count; ++k) {
      const int twin = previous_twin_[columns[k]];
      const bool is_first_twin = twin == kNone || (open_columns >> twin & 1) == 0;
      if (is_first_twin) children[listed++] = {bound - margin + gains[0][k] - prices[k], columns[k]};
    }
    if (problem_.nodes.least_saving() < 0) children[listed++] = {bound - margin - std::ranges::min(prices), kNone};
    std::ranges::sort(children.first(listed), {},
                      [](const Child& child) { return std::pair(-child.doubled_bound, child.column); });
    return listed;
  }

  Cost open_star_gain(int row, NodeSet open_rows, int column, NodeSet open_columns) {
    ByNode<int> labels[2];
    const auto star_of = [](const Graph& graph, int node, NodeSet open, ByNode<int>& into) {
      size_t count = 0;
      for (const Arc& arc : graph.arcs_of(node)) {
        if ((open >> arc.to & 1) != 0) into[count++] = arc.label;
      }
      std::ranges::sort(std::span(into.data(), count));
      return std::span<const int>(into.data(), count);
    };
    return star_gain(problem_, star_of(rows_, row, open_rows, labels[0]),
                     star_of(columns_, column, open_columns, labels[1]), assignment_);
  }

  Progress& progress_;
  const Problem& problem_;
  const Graph& rows_;
  const Graph& columns_;
  const std::vector<int> order_;
  Mapping mapping_;
  std::vector<int> previous_twin_;
  // [level][row][column]: the gain of the pair's nodes, and of its edges to the rows before that level.
  std::array<ByNode<ByNode<Cost>>, kMostSmallSearchNodes + 1> anchored_{};
  std::vector<KnownStars> known_ = std::vector<KnownStars>(1 << kKnownBits);
  Assignment assignment_;
};

}  // namespace

void small_search(Progress& progress, Operand& columns) {
  if (SmallSearch(progress, columns.twins()).run()) progress.raise_lower(progress.upper);
}

}  // namespace ged
