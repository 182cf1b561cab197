#include "extension/index/stats.hpp"

#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"

namespace pg_ged {

SearchStats search_stats;

void note_scan_start() {
  static TimestampTz statement = 0;
  if (std::exchange(statement, GetCurrentStatementStartTimestamp()) != GetCurrentStatementStartTimestamp()) {
    search_stats = {};
  }
}

}  // namespace pg_ged

SQL_FUNCTION(ged_last_search) {
  using namespace pg_ged;
  const SearchStats& stats = search_stats;
  static_assert(std::tuple_size_v<decltype(stats.screened)> == 4);
  const RowSink rows(fcinfo);
  if (stats.tells_of_hidden_rows) PG_RETURN_VOID();
  const auto add = [&](std::string_view stage, int64_t examined, int64_t passed) {
    rows.add([&] { return Row<3>{varlena_of(stage), Int64GetDatum(examined), Int64GetDatum(examined - passed)}; });
  };
  add("pages by size", stats.pages, stats.pages_read);
  add("signature", stats.rows_read, stats.screened[0] + stats.lacked_patterns);
  if (stats.has_patterns) add("pattern", stats.screened[0] + stats.lacked_patterns, stats.screened[0]);
  add("assignment", stats.screened[0], stats.screened[1]);
  add("short relaxation", stats.screened[1], stats.screened[2]);
  add("medium relaxation", stats.screened[2], stats.screened[3]);
  add("long relaxation", stats.screened[3], stats.searched);
  add("search", stats.searched, stats.returned);
  add("returned", stats.returned, stats.returned);
  if (stats.workers > 0) add("parallel workers", stats.workers, stats.workers);
  PG_RETURN_VOID();
}
