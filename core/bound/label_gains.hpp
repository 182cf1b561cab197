#pragma once

#include <array>

#include "core/bound/column_layout.hpp"
#include "core/cost/cost_model.hpp"

namespace ged {

// Costs as even 16-bit numbers. They are rounded down and capped, which keeps a lower bound valid.
class LaneScale {
 public:
  // With this, the gains of a node and of its edges fit a lane, with room for a price.
  static constexpr int16_t kMostLaneCost = 500;

  explicit LaneScale(Cost small_cost = 1);

  int16_t to_lane(Cost cost) const;
  Cost to_cost(int64_t lanes) const { return shift_ >= 0 ? lanes << shift_ : -(-lanes >> -shift_); }

 private:
  int shift_;  // a lane counts 2^shift_ costs
};

// What a candidate's labels gain at the nodes, or at the edges, of one query.
class LabelGains {
 public:
  using Cell = Block<int16_t>;

  struct Gains {
    const Cell* cells = nullptr;  // for each lane of the layout, and then half of each, or 0 if that is more
    int16_t insertion = 0;
    int counterpart = kNone;  // in the query
  };

  // `layout` has the query's labels by lane. The first three must last.
  void bind(const Dictionary& labels, const std::vector<IndexBlock>& layout, const CostClasses& costs,
            LaneScale scale, bool reversed);

  const Gains& of(std::string_view label) {
    if (label.size() > 2) return look_up(label);
    const auto byte = [&](size_t at) { return label.empty() ? 0U : static_cast<unsigned char>(label[at]); };
    const uint32_t key = 1 + (byte(0) << 16 | byte(label.size() - 1) << 8 | static_cast<uint32_t>(label.size()));
    Recent& recent = recent_[key * 0x9e3779b1U >> (32 - kRecentBits)];
    if (recent.key != key) recent = {key, &look_up(label)};
    return *recent.gains;
  }

 private:
  static constexpr int kRecentBits = 7;

  struct Recent {
    uint32_t key;
    const Gains* gains;
  };
  struct Known {
    Gains gains;
    std::vector<Cell> cells;
  };

  const Gains& look_up(std::string_view label);

  const Dictionary* names_ = nullptr;
  const std::vector<IndexBlock>* layout_ = nullptr;
  const CostClasses* costs_ = nullptr;
  LaneScale scale_;
  bool reversed_ = false;
  std::vector<int> classes_;
  std::vector<Known> known_;  // the query's labels, and then the other labels of each cost class
  std::vector<int16_t> by_label_;
  // Most labels have one or two bytes, and the same ones come up in nearly every candidate.
  std::array<Recent, 1 << kRecentBits> recent_{};
};

}  // namespace ged
