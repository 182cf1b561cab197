// Rows that reach the table of models from a dump or a publisher, and not through pg_ged's functions.

#include "core/error.hpp"
#include "extension/models/store.hpp"
#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"
#include "extension/server/own_tables.hpp"

using namespace pg_ged;

namespace {

// A superuser, or the role that installed the extension.
bool owns_table(const TriggerData& change) {
  return has_privs_of_role(GetUserId(), change.tg_relation->rd_rel->relowner);
}

// A dump is only text, so whoever restores it could write any owner there. Another role's model must become
// neither the restorer's nor a model that seems to be of that role's making.
const char* owner_after_restore(const char* model, const char* owner_name) {
  if (strcmp(owner_name, kNoOwner) == 0) return owner_name;
  const Oid owner = get_role_oid(owner_name, true);
  if (owner == InvalidOid) return GetUserNameFromId(GetUserId(), false);
  if (has_privs_of_role(GetUserId(), owner)) return owner_name;
  ereport(WARNING, errcode(ERRCODE_WARNING_PRIVILEGE_NOT_GRANTED),
          errmsg("model \"%s\" of role \"%s\" is restored without an owner", model, owner_name),
          errhint("A superuser can give it back with UPDATE ged_model_store SET owner = %s WHERE name = %s.",
                  quote_literal_cstr(owner_name), quote_literal_cstr(model)));
  return kNoOwner;
}

// A publisher may be of a later release, and one model must not hold up all its tables.
bool is_readable(const char* name, std::string_view file) {
  const Failure failure = attempt([&] { ged::read_model(file); });
  if (failure.is_from_server) raise(failure);
  if (failure.error != nullptr)
    ereport(WARNING, errmsg("model \"%s\" is not replicated: %s", name, failure.error->message));
  return failure.error == nullptr;
}

void take_in(const TriggerData& change) {
  const char* name = TextDatumGetCString(field_of(change, "name"));
  const std::string_view file = bytes_of(field_of(change, "file"));
  if (is_replicated_change() && !is_readable(name, file)) return;
  const char* owner = NameStr(*DatumGetName(field_of(change, "owner")));
  if (!owns_table(change)) owner = owner_after_restore(name, owner);
  std::optional<bool> is_shared;
  if (get_attnum(RelationGetRelid(change.tg_relation), "shared") != InvalidAttrNumber)
    is_shared = DatumGetBool(field_of(change, "shared"));
  restore_model({name, owner, bytes_of(field_of(change, "checksum")), file,
                 DatumGetTimestampTz(field_of(change, "created_at")), is_shared},
                is_replicated_change());
}

}  // namespace

SQL_FUNCTION(ged_check_model_row) {
  const TriggerData& change = row_change_of(fcinfo);
  if (is_own_change()) return let_through(change);
  const bool is_insert = TRIGGER_FIRED_BY_INSERT(change.tg_event);
  const bool is_shipped = DatumGetBool(field_of(change, "shipped"));
  // Each server has the shipped models of its own release.
  if (is_shipped && is_replicated_change()) return PointerGetDatum(nullptr);
  if (is_shipped || !(is_insert || owns_table(change))) {
    ereport(
        ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
        errmsg("permission denied to change model \"%s\" directly", TextDatumGetCString(field_of(change, "name"))),
        errhint("Use ged_import_model and ged_drop_model."));
  }
  if (!is_insert) return let_through(change);
  take_in(change);
  return PointerGetDatum(nullptr);
}
