#include "extension/server/own_tables.hpp"

#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

extern "C" {
#include "catalog/dependency.h"
#include "commands/extension.h"
}

namespace pg_ged {
namespace {

int own_statements = 0;

struct OwnStatement {
  OwnStatement() { ++own_statements; }
  OwnStatement(const OwnStatement&) = delete;
  OwnStatement& operator=(const OwnStatement&) = delete;
  ~OwnStatement() { --own_statements; }
};

struct ExtensionEntry {
  Oid schema = InvalidOid;
  Oid owner = InvalidOid;
};

ExtensionEntry find_extension() {
  ScanKeyData key;
  ScanKeyInit(&key, Anum_pg_extension_extname, BTEqualStrategyNumber, F_NAMEEQ, CStringGetDatum("pg_ged"));
  Relation extensions = table_open(ExtensionRelationId, AccessShareLock);
  SysScanDesc scan = systable_beginscan(extensions, ExtensionNameIndexId, true, nullptr, 1, &key);
  ExtensionEntry entry;
  if (HeapTuple row = systable_getnext(scan)) {
    const auto* form = reinterpret_cast<Form_pg_extension>(GETSTRUCT(row));
    entry = {form->extnamespace, form->extowner};
  }
  systable_endscan(scan);
  table_close(extensions, AccessShareLock);
  return entry;
}

std::pair<Oid, Datum> typed_datum(const Parameter& parameter) {
  if (const auto* integer = std::get_if<int64_t>(&parameter)) return {INT8OID, Int64GetDatum(*integer)};
  if (const auto* number = std::get_if<double>(&parameter)) return {FLOAT8OID, Float8GetDatum(*number)};
  if (const auto* bytes = std::get_if<Bytes>(&parameter)) return {BYTEAOID, varlena_of(bytes->bytes)};
  if (const auto* text = std::get_if<std::string_view>(&parameter)) return {TEXTOID, varlena_of(*text)};
  return {TEXTOID, 0};
}

// Inside an SPI connection. After an error, the abort restores the user and the settings.
void execute_as(Oid owner, const char* statement, std::initializer_list<Parameter> parameters) {
  const size_t count = parameters.size();
  auto* types = static_cast<Oid*>(palloc(count * sizeof(Oid)));
  auto* values = static_cast<Datum*>(palloc(count * sizeof(Datum)));
  auto* nulls = static_cast<char*>(palloc(count));
  for (size_t i = 0; i < count; ++i) {
    std::tie(types[i], values[i]) = typed_datum(parameters.begin()[i]);
    nulls[i] = std::holds_alternative<std::monostate>(parameters.begin()[i]) ? 'n' : ' ';
  }

  Oid user = InvalidOid;
  int security = 0;
  GetUserIdAndSecContext(&user, &security);
  SetUserIdAndSecContext(owner, security | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
  const int settings = NewGUCNestLevel();
  set_for_now("search_path", "pg_catalog, pg_temp");
  // A user who has disabled some kind of scan would otherwise make these statements look dear enough to compile.
  set_for_now("jit", "off");
  SPIPlanPtr plan = SPI_prepare(statement, static_cast<int>(count), types);
  const int result =
      SPI_execute_snapshot(plan, values, nulls, GetLatestSnapshot(), InvalidSnapshot, false, true, 0);
  if (result < 0) elog(ERROR, "could not run a statement on pg_ged's tables: %s", SPI_result_code_string(result));
  AtEOXact_GUC(true, settings);
  SetUserIdAndSecContext(user, security);
}

std::string_view result_value(HeapTuple row, TupleDesc columns, int column) {
  bool is_null = false;
  const Datum value = SPI_getbinval(row, columns, column, &is_null);
  if (is_null) return {};
  return SPI_gettypeid(columns, column) == BYTEAOID ? bytes_of(value) : SPI_getvalue(row, columns, column);
}

}  // namespace

Oid extension_schema() { return find_extension().schema; }

void set_for_now(const char* name, const char* value) {
  set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
}

std::vector<OwnRow> run_as_owner(std::string_view statement, std::initializer_list<Parameter> parameters) {
  ExtensionEntry extension;
  const char* schema = call_server([&] {
    SPI_connect();
    extension = find_extension();
    if (extension.schema == InvalidOid)
      ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("extension \"pg_ged\" has been dropped"));
    return quote_identifier(get_namespace_name(extension.schema));
  });
  std::string qualified;
  for (const char c : statement) qualified += c == '@' ? std::string_view(schema) : std::string_view(&c, 1);

  const OwnStatement running;
  // A toasted result needs a snapshot until it has been read.
  call_server([&] {
    PushActiveSnapshot(GetTransactionSnapshot());
    execute_as(extension.owner, qualified.c_str(), parameters);
  });
  const SPITupleTable* table = SPI_tuptable;
  std::vector<OwnRow> rows;
  for (size_t i = 0; table != nullptr && i < table->numvals; ++i) {
    OwnRow& row = rows.emplace_back();
    for (int column = 1; column <= table->tupdesc->natts; ++column) {
      row.emplace_back(call_server([&] { return result_value(table->vals[i], table->tupdesc, column); }));
    }
  }
  call_server([] {
    PopActiveSnapshot();
    SPI_finish();
  });
  return rows;
}

const TriggerData& row_change_of(FunctionCallInfo fcinfo) {
  const auto* change = reinterpret_cast<const TriggerData*>(fcinfo->context);
  // Any role can put a function on a table of its own.
  if (!CALLED_AS_TRIGGER(fcinfo) || !TRIGGER_FIRED_BEFORE(change->tg_event) ||
      !TRIGGER_FIRED_FOR_ROW(change->tg_event) ||
      getExtensionOfObject(RelationRelationId, RelationGetRelid(change->tg_relation)) !=
          get_extension_oid("pg_ged", false)) {
    ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
            errmsg("this trigger is only for pg_ged's own tables"));
  }
  return *change;
}

Datum field_of(const TriggerData& change, const char* column) {
  TupleDesc columns = RelationGetDescr(change.tg_relation);
  bool is_null = false;
  const Datum value = heap_getattr(change.tg_trigtuple, SPI_fnumber(columns, column), columns, &is_null);
  if (is_null) ereport(ERROR, errcode(ERRCODE_NOT_NULL_VIOLATION), errmsg("%s cannot be null", column));
  return value;
}

Datum let_through(const TriggerData& change) {
  return PointerGetDatum(TRIGGER_FIRED_BY_UPDATE(change.tg_event) ? change.tg_newtuple : change.tg_trigtuple);
}

bool is_own_change() { return own_statements > 0; }
bool is_replicated_change() {
  return SessionReplicationRole == SESSION_REPLICATION_ROLE_REPLICA && !is_own_change();
}

}  // namespace pg_ged
