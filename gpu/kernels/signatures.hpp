#pragma once

#include "gpu/kernels/batch.hpp"

// What core/bound/signature.hpp and summary_bound.hpp compute from two graphs' summaries, on a GPU.
namespace ged::gpu {

// Signature::kGroupStart as plain numbers, which device code can read: a bit for the last bin of each group of
// edges, and how many bins count edges by label.
inline constexpr uint32_t kEdgeGroupEnds = 0b10000'1'1'10'100'1000;
inline constexpr int kEdgeLabelBins = 11;
inline constexpr int kNodeWords = kSignatureBins / 4;

// How much more the left graph has in a bin. Those of edges follow those of nodes.
GED_KERNEL int surplus_in(int bin, const FilterEntry& left, const FilterEntry& right) {
  const auto count_in = [&](const FilterEntry& entry) {
    return static_cast<int>(entry.signature[bin / 4] >> bin % 4 * 8 & 0xff);
  };
  return count_in(left) - count_in(right);
}

// ged::lower_bound() of the signatures.
GED_KERNEL int fewest_edits(const FilterEntry& left, const FilterEntry& right) {
  int nodes = 0;
  GED_UNROLL
  for (int i = 0; i < kNodeWords; ++i) nodes += sum_of_differences(left.signature[i], right.signature[i]);
  int edits = (nodes + 1) / 2;
  int missing = 0;
  GED_UNROLL
  for (int bin = 0; bin < kSignatureBins; ++bin) {
    const int surplus = surplus_in(kSignatureBins + bin, left, right);
    missing += greater(bin < kEdgeLabelBins ? -surplus : surplus, 0);
    if ((kEdgeGroupEnds >> bin & 1) == 0) continue;
    edits += (missing + 1) / 2;
    missing = 0;
  }
  return edits;
}

// SummaryBound::for_signature() under costs that are not uniform.
GED_KERNEL Cost charged_cost(const FilterQuery& query, const FilterEntry& left, const FilterEntry& right) {
  const auto charge = [&](int kind) {
    int sum = 0;
    GED_UNROLL
    for (int bin = 0; bin < kSignatureBins; ++bin) {
      const int surplus = surplus_in(kind * kSignatureBins + bin, left, right);
      sum += surplus * (surplus > 0 ? query.charges[kind].leaving[bin] : -query.charges[kind].entering[bin]);
    }
    return Cost{sum} << query.charge_shift;
  };
  return (charge(0) + 1) / 2 + (charge(1) + 3) / 4;
}

// unlikeness_of() the right row.
GED_KERNEL int64_t unlikeness(const FilterEntry& left, const FilterEntry& right, int row) {
  int counts = 0;
  int sketches = 0;
  GED_UNROLL
  for (int i = 0; i < 8; ++i) {
    counts += (i < kNodeWords ? 2 : 1) * sum_of_differences(left.signature[i], right.signature[i]);
    sketches += sum_of_differences(left.sketch[i], right.sketch[i]);
  }
  return int64_t{counts + 3 * sketches / 2} << kRowBits | row;
}

}  // namespace ged::gpu
