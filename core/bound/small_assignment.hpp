#pragma once

#include "core/simd/block.hpp"

namespace ged {

// A square assignment with one lane for each column. The cost of (row, column) is
// costs[row].lane[columns[0].lane[column]].
template <class Lane>
struct SmallAssignment {
  Block<Lane> costs[kLanes];
  IndexBlock columns[2];  // the second is room to write past the end
  Block<Lane> row_price;  // of an optimal dual, once it is solved
  int size;
};

}  // namespace ged
