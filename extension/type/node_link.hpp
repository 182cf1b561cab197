#pragma once

#include "core/graph/annotations.hpp"
#include "extension/server/headers.hpp"

// Server side.
namespace pg_ged {

// The graph as jsonb in NetworkX's node-link form.
Datum node_link_of(const ged::Graph& graph, const ged::Annotations& annotations);

Datum jsonb_of(const ged::Attributes& attributes);

}  // namespace pg_ged
