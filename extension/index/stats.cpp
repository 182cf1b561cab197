#include "extension/index/stats.hpp"

#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {
namespace {

SearchStats of_statement;

}  // namespace

void SearchStats::add(const SearchStats& more) {
  for (const auto count : {&SearchStats::pages, &SearchStats::pages_read, &SearchStats::rows_read,
                           &SearchStats::lacked_patterns, &SearchStats::returned})
    this->*count += more.*count;
  std::ranges::transform(examined, more.examined, examined.begin(), std::plus());
  workers = std::max(workers, more.workers);
  has_patterns |= more.has_patterns;
  tells_of_hidden_rows |= more.tells_of_hidden_rows;
}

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

void add_to_statement(const SearchStats& stats, bool is_new_scan) {
  static TimestampTz statement = 0;
  const TimestampTz now = GetCurrentStatementStartTimestamp();
  if (is_new_scan && std::exchange(statement, now) != now) of_statement = {};
  of_statement.add(stats);
}

}  // namespace pg_ged

SQL_FUNCTION(ged_last_search) {
  using namespace pg_ged;
  const RowSink rows(fcinfo);
  if (of_statement.tells_of_hidden_rows) PG_RETURN_VOID();
  const auto add = [&](std::string_view stage, int64_t examined, int64_t dropped) {
    rows.add([&] { return Row<3>{varlena_of(stage), Int64GetDatum(examined), Int64GetDatum(dropped)}; });
  };
  of_statement.list(true, add);
  add("returned", of_statement.returned, 0);
  if (of_statement.workers > 0) add("parallel workers", of_statement.workers, 0);
  PG_RETURN_VOID();
}
