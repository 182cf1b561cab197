#pragma once

#include "core/search/candidates.hpp"

namespace ged::mata {

// A pair is ranked by an integer: one bit for a column that is still free in this round, then the leading bits of
// its score, then the column, lowest first. Cutting the score short lets the column decide between symmetric
// nodes, where rounding noise would make Eigen and LibTorch choose differently.
inline constexpr int32_t kFreeColumnBit = 1 << 30;
inline constexpr int32_t kScoreBits = kFreeColumnBit - kMaxNodes;

// Algorithm 1 of the paper, on a [row][column] matrix of positive scores with no more rows than columns. In each
// round, each row takes its best new column that no other row has taken in that round. A row for which none is
// left takes its best new one regardless, so that it ends up with min(top_k, columns) different candidates.
Candidates greedy_top_k(std::span<const float> scores, int rows, int columns, int top_k);

}  // namespace ged::mata
