#pragma once

#include "gpu/host/accelerator.hpp"

// A join trusts the GPU's refutations, so a faulty card or driver would lose pairs without a sign.
namespace ged::gpu {

// A graph, and an edited copy in which its nodes keep their numbers.
struct CheckPair {
  Graph original;
  Graph edited;
};

// Graphs like molecules, of sizes that reach the workspace on every card.
std::vector<CheckPair> check_pairs();

// Runs the filter and then the search on those graphs, and throws DeviceFailure unless both agree with the CPU: no
// bound may be above the cost of the edits that were made, and every result must equal the emulator's.
void check_kernels(const Accelerator& kernels, const CostModel& costs);

// The pairs that it searches.
inline constexpr int kCheckedSearches = 10;

}  // namespace ged::gpu
