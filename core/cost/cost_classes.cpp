#include "core/cost/cost_classes.hpp"

#include <algorithm>

#include "core/cost/cost_model.hpp"

namespace ged {

CostClasses::CostClasses(const EditCosts<Cost>& costs, int most_classes)
    : classes_{{costs.del, costs.ins, costs.del, costs.ins}} {
  for (const auto& [name, given] : costs.labels) {
    const Cost del = given.del.value_or(costs.del);
    const Cost ins = given.ins.value_or(costs.ins);
    if (count() < most_classes) {
      named_.emplace(name, count());
      classes_.push_back({del, ins, del, ins});
    } else {
      Class& rest = classes_[0];
      rest = {std::min(rest.del, del), std::min(rest.ins, ins), std::max(rest.dearest_del, del),
              std::max(rest.dearest_ins, ins)};
    }
  }
  subs_.assign(classes_.size() * classes_.size(), costs.sub);
  for (const auto& [name, given] : costs.labels) {
    const int from = class_of(name);
    for (const auto& [other, cost] : given.sub) {
      poll();
      if (other == name) continue;
      const int to = class_of(other);
      Cost& entry = subs_[from * count() + to];
      entry = from != 0 && to != 0 ? cost : std::min(entry, cost);
    }
  }
  take_cheapest_chains();
}

// Floyd and Warshall's shortest paths.
void CostClasses::take_cheapest_chains() {
  for (int via = 0; via < count(); ++via) {
    for (int from = 0; from < count(); ++from) {
      for (int to = 0; to < count(); ++to)
        subs_[from * count() + to] = std::min(sub(from, to), sub(from, via) + sub(via, to));
    }
  }
  for (int of = 0; of < count(); ++of) {
    for (int via = 0; via < count(); ++via) {
      classes_[of].del = std::min(classes_[of].del, sub(of, via) + classes_[via].del);
      classes_[of].ins = std::min(classes_[of].ins, classes_[via].ins + sub(via, of));
    }
  }
}

}  // namespace ged
