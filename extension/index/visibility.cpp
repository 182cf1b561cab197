#include "extension/index/visibility.hpp"

namespace pg_ged {

// A partition may be reached through any of its ancestors, whose privileges and policies then apply. The role is
// the session's current one, not the owner of a function that scans on its behalf.
bool may_read_all_rows(Relation index) {
  const Oid table = index->rd_index->indrelid;
  const Oid role = GetOuterUserId();
  List* ways_in = lappend_oid(get_rel_relispartition(table) ? get_partition_ancestors(table) : NIL, table);
  bool has_row_security = false;
  bool may_select = false;
  for (int i = 0; i < list_length(ways_in); ++i) {
    const Oid relation = list_nth_oid(ways_in, i);
    has_row_security |= check_enable_rls(relation, role, true) == RLS_ENABLED;
    may_select |= pg_class_aclcheck(relation, role, ACL_SELECT) == ACLCHECK_OK;
  }
  list_free(ways_in);
  return may_select && !has_row_security;
}

}  // namespace pg_ged
