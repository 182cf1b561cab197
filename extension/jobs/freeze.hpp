#pragma once

#include "extension/server/headers.hpp"
#include "protocol/chunk.hpp"

namespace pg_ged {

// How a column is frozen: an id as a field of COPY's text format, never NULL; a graph as stored; a number as a
// float8.
enum class Column { id, graph, number };

struct InputQuery {
  ged::job::Input input;
  std::string_view text;
  std::vector<Column> columns;
  bool skips_nulls = true;   // rows with a NULL graph or number
  bool sorts_by_id = false;  // the first column, and then the second
};

struct FrozenInput {
  int64_t rows = 0;
  int64_t chunks = 0;
  std::string id_type;  // as it is written in CREATE TABLE
};

// C++ side. Runs the query as the current user, on the statement's snapshot, and stores its rows for the job.
FrozenInput freeze_query(int64_t job, const InputQuery& query);

void store_chunk(int64_t job, ged::job::Input input, int64_t number, std::string_view bytes);

}  // namespace pg_ged
