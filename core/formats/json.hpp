#pragma once

#include "core/graph/graph.hpp"

// The text form: {"nodes": ["C", {"label": "O", "charge": -1}], "edges": [[0, 1, "1"]]}, in UTF-8.
namespace ged {

// Reads the text form, and NetworkX's node-link form.
Graph parse_json(std::string_view text);

// With `ascii_only`, other characters are written as escapes.
std::string format_json(const Graph& graph, bool ascii_only);

}  // namespace ged
