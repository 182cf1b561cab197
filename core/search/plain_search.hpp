#pragma once

#include "core/search/operand.hpp"
#include "core/search/progress.hpp"

namespace ged {

// Exact depth-first search in linear memory, for pairs too large for the relaxation. Its bound only counts
// labels, so it finishes when the graphs are a few edits apart.
void plain_search(Progress& progress, Operand& columns);

}  // namespace ged
