#pragma once

#include "core/graph/json_events.hpp"
#include "extension/server/headers.hpp"

namespace pg_ged {

// C++ side. Walks the jsonb itself: its text can be far longer, and making that cannot be cancelled.
void walk_jsonb(Jsonb* document, ged::JsonEvents& events);

}  // namespace pg_ged
