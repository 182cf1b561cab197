#pragma once

#include "protocol/settings.hpp"

#include "extension/server/headers.hpp"

// The table that a job writes to. All of it is on the server side, and acts with the current user's privileges and
// nothing more, even through the table's triggers.
namespace pg_ged {

// For the submitter. Returns the table if it exists and the job may use it, and InvalidOid if it is to be created.
Oid find_target(std::string_view name, ged::job::IfExists if_exists);
Oid create_target_table(std::string_view name, const char* columns);
// Raises now the error that writing would raise when the job is done. `values` has a typed NULL for each column.
void check_existing_target(Oid target, const char* names, const char* values, ged::job::IfExists if_exists);

// For the worker. Adds rows in COPY's text format, and returns how many.
int64_t append_to_target(Oid target, std::string_view rows, bool has_two_ids);
// Readers see the old rows until the transaction commits, and other writers wait for it.
void empty_target(Oid target);

}  // namespace pg_ged
