#pragma once

#include "core/search/operand.hpp"
#include "core/search/progress.hpp"

namespace ged {

inline constexpr int kMostSmallSearchNodes = 12;

// Depth-first search with the anchor-aware branch bound, BMa (Chang et al.): an assignment of the undecided rows,
// in which a pair gains all of its edges to mapped nodes and half of the best matching of its other edges. It only
// adds costs up, so it tells small ones apart beside any large ones. The rows are no more than the columns.
void small_search(Progress& progress, Operand& columns);

}  // namespace ged
