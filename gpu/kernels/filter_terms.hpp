#pragma once

#include "core/cost/cost_model.hpp"

namespace ged::gpu {

// Orders a tile's rows for one left row: by ged::estimate(), and then by their numbers.
inline constexpr int kRowBits = 32;
inline int64_t unlikeness_of(int estimate, int row) { return int64_t{estimate} << kRowBits | row; }

// What the filter is to keep for one left row.
struct FilterTerms {
  Cost limit = 0;
  // Below 1, a second limit: this share of the cost of deleting the left row and inserting the right one.
  double relative_limit = 1;
  // The right rows from this rank on lose a tie, and so have the lower limit.
  int first_late_rank = INT32_MAX;
  Cost late_limit = 0;
  // It meets only the right rows whose unlikeness is from the first up to, but not at, the second. So a search for
  // the nearest can take the most alike first, and lower its limit before the next.
  int64_t first_unlikeness = 0;
  int64_t end_unlikeness = INT64_MAX;
};

// A pair that may be within its left graph's limit.
struct Survivor {
  int left;
  int right;
  Cost lower;  // proved, and at most the limit
};

}  // namespace ged::gpu
