#pragma once

#include "extension/server/headers.hpp"

namespace pg_ged {

// Server side. An index holds every row of its table, including those that the user may not know of.
bool may_read_all_rows(Relation index);

}  // namespace pg_ged
