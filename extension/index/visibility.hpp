#pragma once

#include "extension/server/headers.hpp"

namespace pg_ged {

// An index holds every row of its table, including those that the user may not know of.
struct Visibility {
  bool has_row_security = false;
  bool may_read_all = false;
};

// Server side.
Visibility visibility_of(Relation index);

}  // namespace pg_ged
