#pragma once

#include "extension/server/headers.hpp"

namespace pg_ged {

// Server side. Adds rows in COPY's text format to a job's target, with the current user's privileges and nothing
// more, even through the table's triggers. Returns how many were added.
int64_t append_to_target(Oid target, std::string_view rows, bool has_two_ids);

}  // namespace pg_ged
