#include "core/search/restricted_search.hpp"

#include "core/interrupt.hpp"

namespace ged {
namespace {

// A preference is this much for each level, less the rounds in which the state's pairs were chosen.
constexpr int kLevelPreference = 1 << 16;
// Later rounds count as this one, so that no sum reaches a level's worth.
constexpr int kLastRoundCounted = kLevelPreference / kMaxNodes - 1;

}  // namespace

void RestrictedSearch::bind(Progress& progress, const Candidates& candidates) {
  progress_ = &progress;
  candidates_ = &candidates;
  order_rows();
}

// The bound tightens fastest when each row has many edges to the earlier ones. Ties go to the higher degree,
// which comes first in invariant order.
void RestrictedSearch::order_rows() {
  const Graph& rows = *progress_->problem->rows;
  order_.clear();
  links_.assign(rows.node_count(), 0);
  while (count_of(order_) < rows.node_count()) {
    poll();
    const int row = static_cast<int>(std::ranges::max_element(links_) - links_.begin());
    order_.push_back(row);
    links_[row] = -2 * kMaxNodes;
    for (const Arc& arc : rows.arcs_of(row)) ++links_[arc.to];
  }
}

// Undoes the path back to where the state's leaves it, follows that one, and takes the next row if there is one.
void RestrictedSearch::move_to(int state) {
  const int rows_wanted = std::min(states_[state].level + 1, count_of(order_));
  descent_.clear();
  for (; states_[state].level >= count_of(path_) || path_[states_[state].level] != state;
       state = states_[state].parent) {
    descent_.push_back(state);
  }
  for (; path_.back() != state; path_.pop_back()) bound_.unmap(order_[path_.size() - 2]);
  for (; !descent_.empty(); descent_.pop_back()) {
    bound_.map(order_[path_.size() - 1], states_[descent_.back()].column);
    path_.push_back(descent_.back());
  }
  while (rows_taken_ < rows_wanted) bound_.take_row(order_[rows_taken_++]);
  while (rows_taken_ > rows_wanted) bound_.give_back_row(order_[--rows_taken_]);
}

void RestrictedSearch::expand(const Queued& parent, int width) {
  const State from = states_[parent.state];
  const int row = order_[from.level];
  const Cost gain_to_beat = progress_->problem->rebuild_cost - progress_->upper;
  children_.clear();
  bound_.for_each_child(
      row, from.anchored, candidates_->of_row(row), [&](int round, int column, AnchoredBound::Step step) {
        if (step.total <= gain_to_beat) return;
        const int preference = parent.preference + kLevelPreference - std::min(round, kLastRoundCounted);
        children_.emplace_back(
            Queued{step.total, preference, round},
            State{step.anchored, parent.state, static_cast<int16_t>(from.level + 1), static_cast<int16_t>(column)});
      });
  if (const int room = width - expanded_[from.level + 1]; count_of(children_) > room) {
    is_complete_ = false;
    std::partial_sort(children_.begin(), children_.begin() + room, children_.end(),
                      [](const auto& one, const auto& other) { return other.first < one.first; });
    children_.resize(room);
  }
  for (const auto& [queued, state] : children_) {
    queue_.push_back({queued.bound, queued.preference, count_of(states_)});
    std::push_heap(queue_.begin(), queue_.end());
    states_.push_back(state);
  }
}

bool RestrictedSearch::run(int width) {
  bound_.bind(*progress_->problem);
  states_.assign(1, {0, kNone, 0, kNone});
  queue_.assign(1, {0, 0, 0});
  expanded_.assign(order_.size() + 1, 0);
  path_.assign(1, 0);
  rows_taken_ = 0;
  is_complete_ = true;
  while (!queue_.empty()) {
    poll();
    std::pop_heap(queue_.begin(), queue_.end());
    const Queued best = queue_.back();
    queue_.pop_back();
    const int level = states_[best.state].level;
    if (level == count_of(order_)) {
      move_to(best.state);
      // Rows whose candidates were all taken are cheaper to relabel than to delete.
      Mapping mapping = bound_.mapping();
      completion_.complete(*progress_->problem, mapping, 0);
      progress_->offer(mapping);
      break;
    }
    if (expanded_[level] == width || expanded_[level + 1] == width) {
      is_complete_ = false;
      continue;
    }
    ++expanded_[level];
    move_to(best.state);
    expand(best, width);
  }
  return is_complete_;
}

}  // namespace ged
