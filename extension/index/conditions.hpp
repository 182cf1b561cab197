#pragma once

#include "extension/distances/arguments.hpp"
#include "extension/index/ball.hpp"
#include "extension/index/format.hpp"

namespace pg_ged {

// C++ side. A graph that rows are compared with.
class Query {
 public:
  void load(std::string_view bytes);

  ged::PreparedGraph& prepared() { return argument_.prepared(); }
  std::string_view bytes() const { return argument_.bytes(); }

  // Lower bounds on the unit-cost distance.
  int bound_for(PageUse use) const { return size_gap(use, size_); }
  int bound_for(const Slot& slot) const { return ged::lower_bound(signature_, slot.signature); }
  int estimate_for(const Slot& slot) const {
    return ged::estimate(signature_, sketch_, slot.signature, slot.sketch);
  }

 private:
  GraphArgument argument_;
  ged::Signature signature_{};
  ged::Sketch sketch_{};
  int size_ = 0;
};

// C++ side. The ged_within conditions of a scan, from the cheapest test to the exact one.
class Conditions {
 public:
  void clear() { count_ = 0; }
  void add(const Ball& ball);
  bool is_empty() const { return count_ == 0; }

  bool may_hold(PageUse use) const {
    for (size_t i = 0; i < count_; ++i) {
      if (use == kNulls || all_[i]->center.bound_for(use) > all_[i]->most_edits) return false;
    }
    return true;
  }
  bool may_hold(const Slot& slot) const {
    for (size_t i = 0; i < count_; ++i) {
      if (all_[i]->center.bound_for(slot) > all_[i]->most_edits) return false;
    }
    return true;
  }
  // Screens the row for each condition. Returns how many stages it took to refute it; nothing if none did.
  std::optional<int> refute(ged::PreparedGraph& row, int stages);
  bool hold(ged::PreparedGraph& row);

 private:
  struct Condition {
    Query center;
    CostsArgument costs;
    ged::Cost limit = 0;
    // No edit is cheaper than the cheapest, which turns the limit into one on the unit-cost distance.
    ged::Cost most_edits = 0;
    bool from_center = false;

    ged::Comparison with(ged::PreparedGraph& row) { return {row, center.prepared(), costs.model(), from_center}; }
  };

  // Kept across rescans, so that a constant argument is prepared once.
  std::vector<std::unique_ptr<Condition>> all_;
  size_t count_ = 0;
};

}  // namespace pg_ged
