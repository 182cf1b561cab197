#pragma once

#include <map>

#include "gpu/kernels/batch.hpp"

namespace ged::gpu {

// The costs of nodes, or of edges, by class: each label that they name is a class, and all others are class 0.
class LabelClasses {
 public:
  explicit LabelClasses(const EditCosts<Cost>& costs);

  int count() const { return count_of(del_); }
  uint32_t key_of(std::string_view label) const;
  Cost del(uint32_t key) const { return del_[key < kHashedKey ? key : 0]; }
  Cost ins(uint32_t key) const { return ins_[key < kHashedKey ? key : 0]; }
  // In the order of a GainTable, and not yet scaled.
  std::vector<Cost> gains(const EditCosts<Cost>& costs) const;

 private:
  std::map<std::string, uint32_t, std::less<>> named_;
  std::vector<Cost> del_, ins_;
};

// A cost model as 16-bit gains. They are rounded up, which keeps bounds valid.
class ScaledCosts {
 public:
  explicit ScaledCosts(const CostModel& costs);

  const CostModel& model() const { return model_; }
  const LabelClasses& nodes() const { return nodes_; }
  const LabelClasses& edges() const { return edges_; }

  // False if the costs name too many labels. No kernel can then take any graph.
  bool fits() const { return !gains_.empty(); }
  // Whether the rounding is fine enough for a search to tell mappings apart.
  bool suits_search() const;
  // Rounded down.
  int scaled(Cost gain) const;

  // They lie at the start of every batch.
  const GainTables& tables() const { return tables_; }
  int bytes() const { return aligned(tables_.edges.gains.end()); }
  void copy_into(unsigned char* batch) const;

 private:
  CostModel model_;
  LabelClasses nodes_, edges_;
  GainTables tables_{};
  std::vector<int16_t> gains_;
};

}  // namespace ged::gpu
