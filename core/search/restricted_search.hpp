#pragma once

#include "core/bound/anchored_bound.hpp"
#include "core/search/candidates.hpp"
#include "core/search/completion.hpp"
#include "core/search/progress.hpp"

namespace ged {

// A*LSa (Chang et al.) over the mappings in which each row takes one of its candidates or is deleted.
class RestrictedSearch {
 public:
  // Both outlive the runs.
  void bind(Progress& progress, const Candidates& candidates);

  // Expands at most `width` states on each level, best first, and offers the first whole mapping that beats the
  // progress. Returns whether the width held nothing back, so that no better such mapping exists.
  bool run(int width);

 private:
  struct State {
    Cost anchored;
    int parent;
    int16_t level;   // the rows decided
    int16_t column;  // of the last of them
  };
  // The greatest is expanded first: by bound, then the deepest, then the one that the model likes best.
  struct Queued {
    Cost bound;
    int preference;
    int state;
    bool operator<(const Queued& other) const {
      return std::tie(bound, preference, other.state) < std::tie(other.bound, other.preference, state);
    }
  };

  void order_rows();
  void move_to(int state);
  void expand(const Queued& parent, int width);

  Progress* progress_ = nullptr;
  const Candidates* candidates_ = nullptr;
  AnchoredBound bound_;
  Completion completion_;
  std::vector<int> order_, links_;

  std::vector<State> states_;
  std::vector<Queued> queue_;
  std::vector<std::pair<Queued, State>> children_;
  std::vector<int> expanded_;  // by level
  // The state on each level of the path that bound_ follows, and the number of rows that it has taken.
  std::vector<int> path_, descent_;
  int rows_taken_ = 0;
  bool is_complete_ = true;
};

}  // namespace ged
