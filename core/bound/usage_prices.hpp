#pragma once

#include <cstdint>
#include <vector>

namespace ged {

// The Lagrange multipliers of "each is used at most once", for the nodes of a graph or for its edges.
class UsagePrices {
 public:
  static constexpr int kWholeUse = 2;  // an edge may be claimed by halves
  static constexpr int kFineBits = 8;  // a step is finer than a lane's unit by this many bits

  void clear(int labels, int most_price);
  void add(int label, int price);

  // Always even, so that half of it is exact.
  int16_t price_of(int item) const { return static_cast<int16_t>(items_[item].fine_price >> kFineBits & ~1); }
  void use(int item, int amount) { items_[item].excess += amount; }
  // One step along the subgradient, which also forgets the uses.
  void adjust(int step);

 private:
  struct Item {
    int label;
    int fine_price;
    int excess = -kWholeUse;
  };
  struct Label {
    int items = 0;
    int excess = 0;
    int shift = 0;
  };

  std::vector<Item> items_;
  std::vector<Label> labels_;
  int most_fine_price_ = 0;
};

}  // namespace ged
