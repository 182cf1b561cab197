#include "core/search/exact_searches.hpp"

#include <utility>

#include "core/bound/branch.hpp"
#include "core/interrupt.hpp"

namespace ged {
namespace {

constexpr int64_t kMostStarPairs = 1 << 22;
constexpr int64_t kMostStarLabelPairs = 1 << 18;
constexpr int kWorkPerStarPair = 6;

// The nodes of one graph that are still free, each with its edges to the other free ones.
struct FreeStars {
  std::vector<int> nodes;
  std::vector<int> place_of;     // kNone for a node that is not free
  std::vector<Cost> best_gains;  // by edge label: the most that such an edge can gain
  std::vector<Cost> most_gains;  // by place: the sum of those

  void collect(const Graph& graph, const std::vector<char>& is_fixed) {
    nodes.clear();
    labels_.clear();
    most_gains.clear();
    first_.assign(1, 0);
    place_of.assign(graph.node_count(), kNone);
    for (int node = 0; node < graph.node_count(); ++node) {
      if (is_fixed[node] != 0) continue;
      poll();
      place_of[node] = count_of(nodes);
      nodes.push_back(node);
      most_gains.push_back(0);
      for (const Arc& arc : graph.arcs_of(node)) {
        if (is_fixed[arc.to] != 0) continue;
        labels_.push_back(arc.label);
        most_gains.back() += best_gains[arc.label];
      }
      std::sort(labels_.begin() + first_.back(), labels_.end());
      first_.push_back(count_of(labels_));
    }
  }
  std::span<const int> labels_at(int place) const {
    return {labels_.data() + first_[place], labels_.data() + first_[place + 1]};
  }

 private:
  std::vector<int> labels_, first_;
};

// All gains are doubled, since an edge between two free nodes counts by half at each.
class StarSearch {
 public:
  StarSearch(Progress& progress, const Twins& twins)
      : progress_(progress),
        problem_(*progress.problem),
        twins_(twins),
        mapping_(problem_.rows->node_count(), kNone),
        row_is_fixed_(problem_.rows->node_count()),
        column_is_fixed_(problem_.columns->node_count()) {
    rows_.best_gains.assign(problem_.rows->edge_names.size(), 0);
    columns_.best_gains.assign(problem_.columns->edge_names.size(), 0);
    for (int label = 0; label < count_of(rows_.best_gains); ++label) {
      for (int other = 0; other < count_of(columns_.best_gains); ++other) {
        const Cost gain = problem_.edge_gain(label, other);
        rows_.best_gains[label] = std::max(rows_.best_gains[label], gain);
        columns_.best_gains[other] = std::max(columns_.best_gains[other], gain);
      }
    }
  }

  // Returns whether no cheaper mapping remains that keeps the fixed pairs.
  bool explore(bool is_root) {
    const size_t fixed = fixed_rows_.size();
    bool is_exhausted = false;
    while (!progress_.should_stop()) {
      const Cost slack = evaluate(is_root);
      is_exhausted = slack < 0;
      if (is_exhausted) break;
      price_evictions(slack);
      if (fix_forced_rows(slack)) continue;
      is_exhausted = branch_on(choose_row(slack), slack);
      break;
    }
    while (fixed_rows_.size() > fixed) free_last();
    return is_exhausted;
  }

 private:
  bool branch_on(int place, Cost slack) {
    const int row = rows_.nodes[place];
    const Cost upper = progress_.upper;
    for (const auto& [loss, column] : branches_of(place, slack)) {
      // A cheaper mapping that was found meanwhile leaves less to lose.
      if (loss > slack - 2 * (upper - progress_.upper)) break;
      fix(row, column);
      const bool is_ruled_out = explore(false);
      free_last();
      if (!is_ruled_out) return false;
    }
    return true;
  }

  void fix(int row, int column) {
    const Cost gain =
        column == kNone ? 0 : problem_.node_gain(row, column) + problem_.gain_around(mapping_, row, column);
    fixed_rows_.emplace_back(row, fixed_gain_);
    fixed_gain_ += 2 * gain;
    mapping_[row] = column;
    row_is_fixed_[row] = 1;
    if (column != kNone) column_is_fixed_[column] = 1;
  }
  void free_last() {
    const auto [row, gain_before] = fixed_rows_.back();
    fixed_rows_.pop_back();
    fixed_gain_ = gain_before;
    row_is_fixed_[row] = 0;
    if (mapping_[row] != kNone) column_is_fixed_[mapping_[row]] = 0;
    mapping_[row] = kNone;
  }

  Cost* gains_of(int place) { return gains_.data() + place * columns_.nodes.size(); }

  // Edge labels are matched only between nodes of one label. Other pairs seldom compete, so sums serve for those.
  Cost star_gain_of(int place, int other) {
    const auto own = rows_.labels_at(place);
    const auto others = columns_.labels_at(other);
    const bool is_same =
        std::ranges::equal(own, others, {}, [&](int label) { return problem_.edges.counterpart(label); });
    if (is_same) return rows_.most_gains[place];
    progress_.work += 50 + 3 * static_cast<int64_t>(own.size() * others.size());
    return star_gain(problem_, own, others, assignment_);
  }

  void fill_gains(int place) {
    poll();
    const int row = rows_.nodes[place];
    const int same_label = problem_.nodes.counterpart(problem_.rows->labels[row]);
    Cost* const gains = gains_of(place);
    for (int other = 0; const int column : columns_.nodes) {
      const Cost of_edges = problem_.columns->labels[column] == same_label
                                ? star_gain_of(place, other)
                                : std::min(rows_.most_gains[place], columns_.most_gains[other]);
      gains[other++] = 2 * problem_.node_gain(row, column) + of_edges;
    }
    for (const Arc& arc : problem_.rows->arcs_of(row)) {
      if (mapping_[arc.to] == kNone) continue;
      const int label = problem_.rows->mirror_of(arc.label);
      progress_.work += problem_.columns->degree(mapping_[arc.to]);
      for (const Arc& image : problem_.columns->arcs_of(mapping_[arc.to])) {
        if (const int other = columns_.place_of[image.to]; other != kNone)
          gains[other] += 2 * problem_.edge_gain(label, image.label);
      }
    }
  }

  // Offers the assignment as a mapping. Returns how much of its bound a cheaper mapping could afford to lose.
  Cost evaluate(bool is_root) {
    rows_.collect(*problem_.rows, row_is_fixed_);
    columns_.collect(*problem_.columns, column_is_fixed_);
    gains_.resize(rows_.nodes.size() * columns_.nodes.size());
    for (int place = 0; place < count_of(rows_.nodes); ++place) fill_gains(place);
    const Cost bound =
        fixed_gain_ + assignment_.solve(count_of(rows_.nodes), count_of(columns_.nodes),
                                        [&](int place, int other) { return gains_of(place)[other]; });
    progress_.work +=
        kWorkPerStarPair * (count_of(gains_) + 4 * count_of(problem_.rows->arcs) + count_of(mapping_));
    completed_ = mapping_;
    for (int place = 0; const int other : assignment_.mapping())
      completed_[rows_.nodes[place++]] = other == kNone ? kNone : columns_.nodes[other];
    Mapping offered = completed_;
    progress_.offer(offered);
    if (is_root) progress_.raise_lower(problem_.rebuild_cost - bound / (2 * problem_.step) * problem_.step);
    return bound - 2 * (problem_.rebuild_cost - progress_.upper + 1);
  }

  // While no pair loses, some best mapping deletes no row.
  bool may_delete() const { return problem_.nodes.least_saving() < 0; }

  Cost price_of(int place) {
    const int assigned = assignment_.mapping()[place];
    return assigned == kNone ? 0 : gains_of(place)[assigned] - assignment_.column_prices()[assigned];
  }

  // For each column, the least that its row in the assignment loses by giving it up.
  void price_evictions(Cost slack) {
    const std::span<const Cost> prices = assignment_.column_prices();
    evictions_.assign(prices.size(), 0);
    for (int place = 0; place < count_of(rows_.nodes); ++place) {
      poll();
      const int assigned = assignment_.mapping()[place];
      if (assigned == kNone) continue;
      const Cost* const gains = gains_of(place);
      Cost next_best = may_delete() ? 0 : price_of(place) - slack - 1;
      for (int other = 0; other < count_of(prices); ++other)
        next_best = std::max(next_best, other == assigned ? next_best : gains[other] - prices[other]);
      evictions_[assigned] = price_of(place) - next_best;
    }
  }

  // A mapping loses at least the reduced cost of each of its pairs, and the whole price of each deleted row.
  std::vector<std::pair<Cost, int>> choices_of(int place, Cost slack) {
    poll();
    const Cost* const gains = gains_of(place);
    const std::span<const Cost> prices = assignment_.column_prices();
    const int assigned = assignment_.mapping()[place];
    const Cost price = price_of(place);
    std::vector<std::pair<Cost, int>> choices;
    for (int other = 0; other < count_of(prices); ++other) {
      const Cost loss = other == assigned ? -1 : price + prices[other] - gains[other] + evictions_[other];
      if (loss <= slack) choices.emplace_back(loss, columns_.nodes[other]);
    }
    if (price <= slack && may_delete()) choices.emplace_back(price, kNone);
    return choices;
  }

  // The likeliest first. Of twins that are free, one stands for all.
  std::vector<std::pair<Cost, int>> branches_of(int place, Cost slack) {
    auto choices = choices_of(place, slack);
    std::ranges::sort(choices);
    std::vector<char> is_tried(column_is_fixed_.size());
    std::vector<std::pair<Cost, int>> branches;
    for (const auto& [loss, column] : choices) {
      if (column == kNone ||
          (column_is_fixed_[column] == 0 && std::exchange(is_tried[twins_.first[column]], 1) == 0))
        branches.emplace_back(loss, column);
    }
    return branches;
  }

  // Fixes each row that is left with only the choice that the assignment made. Returns whether those are so many
  // that the bound is worth finding again.
  bool fix_forced_rows(Cost slack) {
    const size_t fixed = fixed_rows_.size();
    for (int place = 0; place < count_of(rows_.nodes); ++place) {
      const int row = rows_.nodes[place];
      const auto choices = choices_of(place, slack);
      if (choices.size() == 1 && choices[0].second == completed_[row]) fix(row, completed_[row]);
    }
    return 8 * (fixed_rows_.size() - fixed) >= rows_.nodes.size();
  }

  // Among the rows that gain less than the bound credits them with, the one with the fewest choices.
  int choose_row(Cost slack) {
    std::pair<int, int> best{INT32_MAX, 0};
    for (int place = 0; place < count_of(rows_.nodes); ++place) {
      poll();
      const int row = rows_.nodes[place];
      const int column = completed_[row];
      if (row_is_fixed_[row] != 0) continue;
      const bool is_overrated =
          column != kNone && gains_of(place)[columns_.place_of[column]] > real_gain(row, column);
      best = std::min(best, {is_overrated ? count_of(choices_of(place, slack)) : 2 * kMaxNodes, place});
    }
    return best.second;
  }

  Cost real_gain(int row, int column) const {
    Cost gain = 2 * problem_.node_gain(row, column);
    for (const Arc& arc : problem_.rows->arcs_of(row)) {
      const int label = problem_.columns->edge_between(column, completed_[arc.to]);
      if (label != kNone) gain += (rows_.place_of[arc.to] == kNone ? 2 : 1) * problem_.edge_gain(arc.label, label);
    }
    return gain;
  }

  Progress& progress_;
  const Problem& problem_;
  const Twins& twins_;
  Mapping mapping_, completed_;
  std::vector<char> row_is_fixed_, column_is_fixed_;
  std::vector<std::pair<int, Cost>> fixed_rows_;  // each with the gain before it
  Cost fixed_gain_ = 0;
  FreeStars rows_, columns_;
  std::vector<Cost> gains_;  // [free row][free column]
  std::vector<Cost> evictions_;
  Assignment assignment_;
};

}  // namespace

void star_search(Progress& progress, Operand& columns) {
  const Problem& problem = *progress.problem;
  if (int64_t{problem.rows->node_count()} * problem.columns->node_count() > kMostStarPairs ||
      int64_t{problem.rows->edge_names.size()} * problem.columns->edge_names.size() > kMostStarLabelPairs)
    return;
  if (StarSearch(progress, columns.twins()).explore(true)) progress.raise_lower(progress.upper);
}

}  // namespace ged
