#pragma once

#include <variant>

#include "extension/server/headers.hpp"

extern "C" {
#include "commands/trigger.h"
}

// Statements on the extension's own tables, which users cannot change themselves.
namespace pg_ged {

// Server side. InvalidOid if this database lacks the extension.
Oid extension_schema();

// Server side. Until the GUC nest level ends.
void set_for_now(const char* name, const char* value);

struct Bytes {
  std::string_view bytes;
};
// NULL, bigint, float8, text in the database's encoding, or bytea.
using Parameter = std::variant<std::monostate, int64_t, double, std::string_view, Bytes>;

// Each value as text, or as its bytes if it is a bytea. NULL is empty.
using OwnRow = std::vector<std::string>;

// C++ side. Runs a statement as the extension's owner, on the latest committed rows, whatever the caller's
// search_path and isolation level. "@." stands for the extension's schema.
std::vector<OwnRow> run_as_owner(std::string_view statement, std::initializer_list<Parameter> parameters = {});

// Server side, for the triggers that run before each change of a row of those tables.
const TriggerData& row_change_of(FunctionCallInfo fcinfo);
// Of the row that is inserted, or else of the old one. Raises if it is null.
Datum field_of(const TriggerData& change, const char* column);
Datum let_through(const TriggerData& change);
// Whether it is run_as_owner() that makes the change.
bool is_own_change();
bool is_replicated_change();

}  // namespace pg_ged
