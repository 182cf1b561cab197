#include "core/search/first_guesses.hpp"

#include <queue>
#include <tuple>

#include "core/interrupt.hpp"

namespace ged {
namespace {

class RegretMatcher {
 public:
  RegretMatcher(const Problem& problem, Cost small_cost)
      : problem_(problem),
        rows_(*problem.rows),
        columns_(*problem.columns),
        small_cost_(small_cost),
        mapping_(rows_.node_count(), kNone),
        is_used_(columns_.node_count()),
        scores_(columns_.node_count()) {}

  Mapping run() {
    for (int row = 0; row < rows_.node_count(); ++row) queue_.push(choice_of(row));
    // The used columns may spoil a choice again and again, so each is put off only a few times.
    constexpr int kMostDelays = 3;
    std::vector<int> delays(rows_.node_count());
    while (!queue_.empty()) {
      const int row = queue_.top().row;
      queue_.pop();
      if (mapping_[row] != kNone) continue;
      const Choice choice = choice_of(row);
      if (!queue_.empty() && choice < queue_.top() && delays[row]++ < kMostDelays) {
        queue_.push(choice);
      } else {
        take(choice);
      }
    }
    return mapping_;
  }

 private:
  struct Choice {
    Cost regret;  // how much worse the next best column is
    int ties;
    int row;
    int column;
    bool operator<(const Choice& other) const {
      return std::tie(regret, other.ties, other.row) < std::tie(other.regret, ties, row);
    }
  };

  // A column scores the gain of the node and of its edges to the mapped rows, less half of the difference in
  // degree.
  Choice choice_of(int row) {
    poll();
    for (int column = 0; column < count_of(scores_); ++column) {
      scores_[column] =
          2 * problem_.node_gain(row, column) - small_cost_ * std::abs(rows_.degree(row) - columns_.degree(column));
    }
    for (const Arc& arc : rows_.arcs_of(row)) {
      if (mapping_[arc.to] == kNone) continue;
      for (const Arc& image : columns_.arcs_of(mapping_[arc.to]))
        scores_[image.to] += 2 * problem_.edge_gain(rows_.mirror_of(arc.label), image.label);
    }
    Choice choice{0, 0, row, kNone};
    Cost best = -kInfiniteCost;
    for (int column = 0; column < count_of(scores_); ++column) {
      if (is_used_[column] != 0) continue;
      if (scores_[column] > best) {
        choice = {scores_[column] - best, 1, row, column};
        best = scores_[column];
      } else {
        choice.regret = std::min(choice.regret, best - scores_[column]);
        choice.ties += static_cast<int>(scores_[column] == best);
      }
    }
    return choice;
  }

  void take(const Choice& choice) {
    mapping_[choice.row] = choice.column;
    is_used_[choice.column] = 1;
    for (const Arc& arc : rows_.arcs_of(choice.row)) {
      if (mapping_[arc.to] == kNone) queue_.push(choice_of(arc.to));
    }
  }

  const Problem& problem_;
  const Graph& rows_;
  const Graph& columns_;
  Cost small_cost_;
  Mapping mapping_;
  std::vector<char> is_used_;
  std::vector<Cost> scores_;
  std::priority_queue<Choice> queue_;
};

}  // namespace

Mapping match_by_regret(const Problem& problem, Cost small_cost) {
  return RegretMatcher(problem, small_cost).run();
}

}  // namespace ged
