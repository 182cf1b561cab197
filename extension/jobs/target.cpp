#include "extension/jobs/target.hpp"

#include "extension/server/datum.hpp"

namespace pg_ged {
namespace {

using ged::job::IfExists;

// COPY's callback takes no argument of ours.
std::string_view unread_rows;

int read_rows(void* buffer, int /*least*/, int most) {
  const size_t count = unread_rows.copy(static_cast<char*>(buffer), most);
  unread_rows.remove_prefix(count);
  return static_cast<int>(count);
}

Relation open_target(Oid target, LOCKMODE lock) {
  Relation table = try_table_open(target, lock);
  if (table == nullptr)
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE), errmsg("the job's target has been dropped"));
  if (pg_class_aclcheck(target, GetUserId(), ACL_INSERT) != ACLCHECK_OK)
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, RelationGetRelationName(table));
  if (check_enable_rls(target, InvalidOid, false) == RLS_ENABLED) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("a job cannot write to \"%s\" under row security", RelationGetRelationName(table)));
  }
  return table;
}

List* target_columns(bool has_two_ids) {
  const auto name = [](const char* column) { return makeString(pstrdup(column)); };
  List* ids = has_two_ids ? lappend(lappend(NIL, name("left_id")), name("right_id")) : lappend(NIL, name("id"));
  return lappend(ids, name("distance"));
}

RangeVar* parse_table_name(std::string_view name) {
  return makeRangeVarFromNameList(textToQualifiedNameList(DatumGetTextPP(varlena_of(name))));
}

const char* qualified_name_of(Oid table) {
  return quote_qualified_identifier(get_namespace_name(get_rel_namespace(table)), get_rel_name(table));
}

void refuse_temporary(Oid schema) {
  if (!isAnyTempNamespace(schema)) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
          errmsg("a job's target cannot be a temporary table, which its worker could not see"));
}

void run_as_user(const char* statement) {
  SPI_connect();
  SPI_execute(statement, false, 0);
  SPI_finish();
}

// The worker logged in as a superuser. This forbids SET SESSION AUTHORIZATION, and whatever would run at commit.
template <class Body>
void run_restricted(Body body) {
  Oid user = InvalidOid;
  int security = 0;
  GetUserIdAndSecContext(&user, &security);
  SetUserIdAndSecContext(user, security | SECURITY_RESTRICTED_OPERATION);
  const int settings = NewGUCNestLevel();
  body();
  AtEOXact_GUC(false, settings);
  SetUserIdAndSecContext(user, security);
}

}  // namespace

Oid find_target(std::string_view name, IfExists if_exists) {
  const RangeVar* table = parse_table_name(name);
  const Oid found = if_exists == IfExists::error ? InvalidOid : RangeVarGetRelid(table, AccessShareLock, true);
  const Oid schema = found != InvalidOid ? get_rel_namespace(found) : RangeVarGetCreationNamespace(table);
  refuse_temporary(schema);
  if (found == InvalidOid && get_relname_relid(table->relname, schema) != InvalidOid) {
    ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE), errmsg("target \"%s\" already exists", table->relname),
            errhint("Pass if_exists => 'append' or 'replace', or choose another name."));
  }
  if (found != InvalidOid && get_rel_relkind(found) != RELKIND_RELATION &&
      get_rel_relkind(found) != RELKIND_PARTITIONED_TABLE)
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("target \"%s\" is not a table", table->relname));
  return found;
}

Oid create_target_table(std::string_view name, const char* columns) {
  RangeVar* table = parse_table_name(name);
  table->schemaname = get_namespace_name(RangeVarGetCreationNamespace(table));
  run_as_user(
      psprintf("CREATE TABLE %s (%s)", quote_qualified_identifier(table->schemaname, table->relname), columns));
  return RangeVarGetRelid(table, NoLock, false);
}

// EXPLAIN checks columns, types, privileges and replica identity, and fires no trigger.
void check_existing_target(Oid target, const char* names, const char* values, IfExists if_exists) {
  table_close(open_target(target, AccessShareLock), NoLock);
  run_as_user(psprintf("EXPLAIN INSERT INTO %s (%s) VALUES (%s)", qualified_name_of(target), names, values));
  if (if_exists == IfExists::replace) run_as_user(psprintf("EXPLAIN DELETE FROM %s", qualified_name_of(target)));
}

int64_t append_to_target(Oid target, std::string_view rows, bool has_two_ids) {
  int64_t added = 0;
  run_restricted([&] {
    Relation table = open_target(target, RowExclusiveLock);
    ParseState* parse = make_parsestate(nullptr);
    addRangeTableEntryForRelation(parse, table, RowExclusiveLock, nullptr, false, false);
    auto* encoding = reinterpret_cast<Node*>(makeString(pstrdup(GetDatabaseEncodingName())));
    unread_rows = rows;
    CopyFromState copy =
        BeginCopyFrom(parse, table, nullptr, nullptr, false, read_rows, target_columns(has_two_ids),
                      lappend(NIL, makeDefElem(pstrdup("encoding"), encoding, -1)));
    added = static_cast<int64_t>(CopyFrom(copy));
    EndCopyFrom(copy);
    table_close(table, NoLock);
  });
  return added;
}

// TRUNCATE would keep readers waiting, and show an empty table to those with an older snapshot. Without the lock,
// two jobs that end together would each miss the other's rows.
void empty_target(Oid target) {
  run_restricted([&] {
    table_close(open_target(target, ShareRowExclusiveLock), NoLock);
    run_as_user(psprintf("DELETE FROM %s", qualified_name_of(target)));
  });
}

}  // namespace pg_ged
