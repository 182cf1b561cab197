#pragma once

#include "extension/jobs/chunk_writer.hpp"
#include "extension/jobs/id_index.hpp"
#include "extension/jobs/input_query.hpp"

// C++ side. These read a query to its end, and store its rows for the job.
namespace pg_ged {

struct InputQuery {
  ged::job::Input input;
  Portal query;
  std::vector<Column> columns;
  bool skips_nulls = true;   // rows with a NULL graph or number
  bool sorts_by_id = false;  // the first column, and then the second
  // If set, it gets the ids. The engine then holds all the rows in memory, so they have a limit.
  IdIndex* index = nullptr;
  SharedGraphs* shared_graphs = nullptr;
};

struct FrozenInput {
  ged::job::InputSize size;
  std::string id_type;  // as it is written in CREATE TABLE
};

FrozenInput freeze_query(int64_t job, const InputQuery& query);

// The query returns an id of each index.
ged::job::InputSize freeze_pairs(int64_t job, Portal query, const IdIndex& left, const IdIndex& right);

}  // namespace pg_ged
