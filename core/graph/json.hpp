#pragma once

#include "core/graph/graph.hpp"

// The text form: {"nodes": ["C", "O"], "edges": [[0, 1, "1"]]}, in UTF-8.
namespace ged {

Graph parse_json(std::string_view text);

// With `ascii_only`, other characters are written as escapes.
std::string format_json(const Graph& graph, bool ascii_only);

}  // namespace ged
