#pragma once

#include "extension/server/headers.hpp"

// Jobs under logical replication.
namespace pg_ged {

// C++ side. If a publication covers the new target, has its subscribers create the table too. Raises if they
// cannot be told.
void announce_target(int64_t job, Oid target);

}  // namespace pg_ged
