#pragma once

#include <optional>

#include "core/search/operand.hpp"
#include "core/search/progress.hpp"

// The proofs that need no relaxation.
namespace ged {

inline constexpr int kMostSmallSearchNodes = 12;

// Depth-first search with the anchor-aware branch bound, BMa (Chang et al.): an assignment of the undecided rows,
// in which a pair gains all of its edges to mapped nodes and half of the best matching of its other edges. It only
// adds costs up, so it tells small ones apart beside any large ones. The rows are no more than the columns.
void small_search(Progress& progress, Operand& columns);

// The same bound for large graphs, where it is tight if the pair is near and its labels tell the nodes apart. Rows
// that the assignment's prices leave one choice are fixed at once, and it branches on those that the bound
// overrates. Hubs do not slow it. It does nothing for a pair that is too large.
void star_search(Progress& progress, Operand& columns);

// Exact depth-first search in linear memory, for pairs too large for the relaxation. Its bound only counts
// labels, so it finishes when the graphs are a few edits apart.
void plain_search(Progress& progress, Operand& columns);

// A limit below the cost of every edit asks for an isomorphism. Says whether the distance is 0 or above the limit,
// where canonical forms tell that sooner than a search. `problem` is bound to `a` and `b`, ready to be searched.
std::optional<bool> is_within_by_isomorphism(const Problem& problem, const Graph& a, const Graph& b, Cost limit);

}  // namespace ged
