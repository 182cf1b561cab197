#include "extension/models/store.hpp"

#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"
#include "extension/server/own_tables.hpp"

extern "C" {
#include "commands/extension.h"
#include "utils/acl.h"
}

namespace pg_ged {
namespace {

constexpr const char* kModelTable = "ged_model_store";

enum ModelColumn { kNameColumn = 1, kOwnerColumn, kKindColumn, kChecksumColumn, kFileColumn };

// A model's row, found without SQL because every call of a distance function looks for it.
class ModelRow {
 public:
  explicit ModelRow(std::string_view name) : name_(pnstrdup(name.data(), name.size())) {
    const Oid schema = extension_schema();
    const Oid table = get_relname_relid(kModelTable, schema);
    if (table == InvalidOid) {
      ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE), errmsg("this database has no table of models"),
              errhint("Run ALTER EXTENSION pg_ged UPDATE."));
    }
    table_ = table_open(table, AccessShareLock);
    ScanKeyData key;
    ScanKeyInit(&key, kNameColumn, BTEqualStrategyNumber, F_TEXTEQ, varlena_of(name));
    const Oid index = get_relname_relid("ged_model_store_pkey", schema);
    SysScanDesc scan = systable_beginscan(table_, index, true, GetActiveSnapshot(), 1, &key);
    row_ = heap_copytuple(systable_getnext(scan));
    systable_endscan(scan);
  }
  void close() const { table_close(table_, NoLock); }

  const char* name() const { return name_; }
  Relation table() const { return table_; }
  bool exists() const { return row_ != nullptr; }
  Datum operator[](ModelColumn column) const {
    bool is_null = false;
    return heap_getattr(row_, column, RelationGetDescr(table_), &is_null);
  }

 private:
  const char* name_;
  Relation table_;
  HeapTuple row_;
};

void require_model(const ModelRow& row) {
  if (row.exists()) return;
  const int shown = pg_mbcliplen(row.name(), static_cast<int>(strlen(row.name())), NAMEDATALEN);
  ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("model \"%.*s\" does not exist", shown, row.name()),
          row.name()[strspn(row.name(), " \t\r\n")] == '{'
              ? errhint("The third argument names a model. To pass costs, write costs => '{...}'.")
              : errhint("ged_models lists the models."));
}

std::string_view read_model_column(std::string_view name, std::optional<ged::ModelKind> kind, ModelColumn column) {
  const ModelRow row(name);
  if (pg_class_aclcheck(RelationGetRelid(row.table()), GetUserId(), ACL_SELECT) != ACLCHECK_OK)
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, kModelTable);
  require_model(row);
  if (kind && bytes_of(row[kKindColumn]) != ged::name_of(*kind)) {
    const bool wants_costs = kind == ged::ModelKind::costs;
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
            wants_costs ? errmsg("model \"%s\" is a MATA* model, not learned costs", row.name())
                        : errmsg("model \"%s\" holds learned costs, not a MATA* model", row.name()),
            errhint("Pass it as %s.", wants_costs ? "model => name" : "costs => ged_costs(name)"));
  }
  const std::string_view bytes = bytes_of(row[column]);
  row.close();
  return bytes;
}

bool is_installing() { return creating_extension && CurrentExtensionObject == get_extension_oid("pg_ged", true); }

void check_model_name(std::string_view name) {
  if (name.empty() || name.size() >= NAMEDATALEN || name.front() == '{') {
    ereport(ERROR, errcode(ERRCODE_INVALID_NAME),
            errmsg("a model's name must have 1 to %d bytes, and cannot start with {", NAMEDATALEN - 1));
  }
}

// The role that owns the name from now on: a replaced model keeps its owner.
const char* check_may_change(const ModelRow& row, Oid role) {
  const std::string_view name = row.name();
  if ((name == "molecules" || name.starts_with("pg_")) && !is_installing()) {
    ereport(ERROR, errcode(ERRCODE_RESERVED_NAME), errmsg("model name \"%s\" is reserved", row.name()),
            errdetail("\"molecules\" and names that start with \"pg_\" are for the models that pg_ged ships."));
  }
  if (!row.exists()) return GetUserNameFromId(role, false);
  const char* owner_name = NameStr(*DatumGetName(row[kOwnerColumn]));
  const Oid owner = get_role_oid(owner_name, true);
  if (owner == InvalidOid ? !superuser_arg(role) : !has_privs_of_role(role, owner))
    ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE), errmsg("must be owner of model \"%s\"", row.name()));
  return owner_name;
}

// C++ side. The statement returns no row if another role has taken the name since its owner was checked.
void change_model(const ModelRow& row, std::string_view statement, std::initializer_list<Parameter> parameters) {
  if (!run_as_owner(statement, parameters).empty()) return;
  call_server([&] {
    ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
            errmsg("model \"%s\" was changed by another transaction", row.name()));
  });
}

}  // namespace

void check_may_store_model(std::string_view name, Oid role) {
  check_model_name(name);
  const ModelRow row(name);
  check_may_change(row, role);
  row.close();
}

void store_model(std::string_view name, Oid role, std::string_view bytes) {
  check_model_name(name);
  const ModelRow row(name);
  const std::string_view owner = check_may_change(row, role);
  const int64_t shipped = is_installing() ? 1 : 0;
  guarded([&] {
    const ged::Model model = ged::read_model(bytes);
    const std::string vocabulary = model.kind == ged::ModelKind::mata ? ged::vocabulary_json(model.vocabulary) : "";
    change_model(row,
                 "INSERT INTO @.ged_model_store AS stored "
                 "VALUES ($1, $2, $3, sha256($4), $4, $5 = 1, now(), nullif($6, '')::json, $7::jsonb, $8::jsonb) "
                 "ON CONFLICT (name) DO UPDATE SET kind = excluded.kind, checksum = excluded.checksum, "
                 "file = excluded.file, created_at = excluded.created_at, vocabulary = excluded.vocabulary, "
                 "parameters = excluded.parameters, metrics = excluded.metrics WHERE stored.owner = $2 RETURNING 1",
                 {name, owner, ged::name_of(model.kind), Bytes{bytes}, shipped, vocabulary, model.parameters,
                  model.metrics});
  });
  row.close();
}

void drop_model(std::string_view name, Oid role, bool if_exists) {
  const ModelRow row(name);
  if (row.exists() || !if_exists) {
    require_model(row);
    const std::string_view owner = check_may_change(row, role);
    guarded([&] {
      change_model(row, "DELETE FROM @.ged_model_store WHERE name = $1 AND owner = $2 RETURNING 1", {name, owner});
    });
  }
  row.close();
}

std::string_view fetch_model(std::string_view name, std::optional<ged::ModelKind> kind) {
  return read_model_column(name, kind, kFileColumn);
}

ModelChecksum fetch_model_checksum(std::string_view name, ged::ModelKind kind) {
  ModelChecksum checksum{};
  read_model_column(name, kind, kChecksumColumn).copy(checksum.data(), checksum.size());
  return checksum;
}

}  // namespace pg_ged
