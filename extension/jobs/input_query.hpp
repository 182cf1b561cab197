#pragma once

#include "extension/server/headers.hpp"

// Running the queries that give a job its input.
namespace pg_ged {

// How a column is frozen: an id as a field of COPY's text format, never NULL; a graph as stored; a number as a
// float8.
enum class Column { id, graph, number };

// C++ side. Starts the query as the current user, on the statement's snapshot.
Portal open_query(std::string_view text);

// The rest is on the server side.
void check_columns(Portal query, std::span<const Column> wanted);

// Calls use(next) for each `rows` rows of the query, and then closes it. next() gives a row, or null after the last
// of them.
template <class Use>
void for_each_fetch(Portal query, uint64 rows, Use use) {
  SPI_connect();
  TupleTableSlot* slot = MakeSingleTupleTableSlot(CreateTupleDescCopy(query->tupDesc), &TTSOpsHeapTuple);
  for (uint64 count = rows; count == rows;) {
    SPI_cursor_fetch(query, true, static_cast<long>(rows));
    SPITupleTable* fetched = SPI_tuptable;
    count = SPI_processed;
    uint64 taken = 0;
    use([&] { return taken < count ? ExecStoreHeapTuple(fetched->vals[taken++], slot, false) : nullptr; });
    SPI_freetuptable(fetched);
  }
  ExecDropSingleTupleTableSlot(slot);
  UnpinPortal(query);
  SPI_cursor_close(query);
  SPI_finish();
}

}  // namespace pg_ged
