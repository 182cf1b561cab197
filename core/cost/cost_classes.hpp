#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ged {

template <class Number>
struct EditCosts;

// The costs of nodes, or of edges, as a small table for quick lower bounds. Each of the first labels that the costs
// name has a class of its own, and all other labels share class 0.
//
// No entry is above the true cost of any label in its class. Entries are also lowered to the cheapest chain of
// edits, so they obey the triangle inequality.
class CostClasses {
 public:
  using Names = std::map<std::string, int, std::less<>>;

  // Unit costs.
  CostClasses() = default;
  CostClasses(const EditCosts<int64_t>& costs, int most_classes);

  int count() const { return static_cast<int>(classes_.size()); }
  const Names& named() const { return named_; }
  int class_of(std::string_view label) const {
    const auto found = named_.find(label);
    return found == named_.end() ? 0 : found->second;
  }

  // `reversed` gives the costs of editing in the other direction.
  int64_t del(int of, bool reversed) const { return reversed ? classes_[of].ins : classes_[of].del; }
  int64_t ins(int of, bool reversed) const { return del(of, !reversed); }
  // Between two different labels.
  int64_t sub(int from, int to) const { return subs_[from * count() + to]; }
  // No label of the class costs more to insert.
  int64_t dearest_ins(int of, bool reversed) const {
    return reversed ? classes_[of].dearest_del : classes_[of].dearest_ins;
  }

 private:
  struct Class {
    int64_t del;
    int64_t ins;
    int64_t dearest_del;
    int64_t dearest_ins;
  };

  void take_cheapest_chains();

  Names named_;
  std::vector<Class> classes_{{1, 1, 1, 1}};
  std::vector<int64_t> subs_{1};
};

}  // namespace ged
