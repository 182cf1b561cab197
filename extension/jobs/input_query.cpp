#include "extension/jobs/input_query.hpp"

#include "extension/server/fence.hpp"
#include "extension/server/own_tables.hpp"

namespace pg_ged {
namespace {

const char* name_of_column(Column column) {
  return column == Column::id ? "an id" : column == Column::graph ? "a graph" : "a number";
}

bool is_of_kind(Oid type, Column column) {
  if (column == Column::id) return get_typtype(type) != TYPTYPE_PSEUDO;
  if (column == Column::number) return TypeCategory(type) == TYPCATEGORY_NUMERIC;
  return getBaseType(type) == GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("graph"),
                                              ObjectIdGetDatum(extension_schema()));
}

}  // namespace

Portal open_query(std::string_view text) {
  return call_server([&] {
    SPI_connect();
    SPIPlanPtr plan = SPI_prepare(pnstrdup(text.data(), text.size()), 0, nullptr);
    if (!SPI_is_cursor_plan(plan)) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("a job's input must be one query that returns rows"));
    }
    Portal query = SPI_cursor_open(nullptr, plan, nullptr, nullptr, true);
    // So that a function in the query cannot close it.
    PinPortal(query);
    SPI_finish();
    return query;
  });
}

void check_columns(Portal query, std::span<const Column> wanted) {
  TupleDesc found = query->tupDesc;
  StringInfoData list;
  initStringInfo(&list);
  for (const Column column : wanted)
    appendStringInfo(&list, "%s%s", list.len > 0 ? ", " : "", name_of_column(column));
  if (found->natts != std::ssize(wanted)) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("the query must return %zu columns (%s), not %d", wanted.size(), list.data, found->natts));
  }
  for (int i = 0; i < found->natts; ++i) {
    const Oid type = SPI_gettypeid(found, i + 1);
    if (is_of_kind(type, wanted[i])) continue;
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column %d of the query must be %s, but has type %s", i + 1, name_of_column(wanted[i]),
                   format_type_be(type)),
            errhint("The columns are: %s. Add a cast, such as ::graph.", list.data));
  }
}

}  // namespace pg_ged
