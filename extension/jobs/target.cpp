#include "extension/jobs/target.hpp"

namespace pg_ged {
namespace {

// COPY's callback takes no argument of ours.
std::string_view unread_rows;

int read_rows(void* buffer, int /*least*/, int most) {
  const size_t count = unread_rows.copy(static_cast<char*>(buffer), most);
  unread_rows.remove_prefix(count);
  return static_cast<int>(count);
}

Relation open_target(Oid target) {
  Relation table = try_table_open(target, RowExclusiveLock);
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

}  // namespace

int64_t append_to_target(Oid target, std::string_view rows, bool has_two_ids) {
  // The worker logged in as a superuser. This forbids SET SESSION AUTHORIZATION, and whatever would run at commit.
  Oid user = InvalidOid;
  int security = 0;
  GetUserIdAndSecContext(&user, &security);
  SetUserIdAndSecContext(user, security | SECURITY_RESTRICTED_OPERATION);
  const int settings = NewGUCNestLevel();

  Relation table = open_target(target);
  ParseState* parse = make_parsestate(nullptr);
  addRangeTableEntryForRelation(parse, table, RowExclusiveLock, nullptr, false, false);
  auto* encoding = reinterpret_cast<Node*>(makeString(pstrdup(GetDatabaseEncodingName())));
  unread_rows = rows;
  CopyFromState copy = BeginCopyFrom(parse, table, nullptr, nullptr, false, read_rows, target_columns(has_two_ids),
                                     lappend(NIL, makeDefElem(pstrdup("encoding"), encoding, -1)));
  const auto added = static_cast<int64_t>(CopyFrom(copy));
  EndCopyFrom(copy);
  table_close(table, NoLock);

  AtEOXact_GUC(false, settings);
  SetUserIdAndSecContext(user, security);
  return added;
}

}  // namespace pg_ged
