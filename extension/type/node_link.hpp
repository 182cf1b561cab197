#pragma once

#include "core/graph/graph.hpp"
#include "extension/server/headers.hpp"

namespace pg_ged {

// Server side. The graph as jsonb in NetworkX's node-link form.
Datum node_link_of(const ged::Graph& graph);

}  // namespace pg_ged
