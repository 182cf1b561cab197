#pragma once

#include <optional>

#include "core/graph/graph.hpp"

namespace ged {

// For a molecule that has lost its attributes: the graph with the likeliest charges, and with single and double
// bonds for the aromatic ones. Nothing unless every label is an atom's or a bond's. It may take long on nonsense.
std::optional<Graph> likeliest_formula(const Graph& graph);

}  // namespace ged
