// A publication of all tables has the jobs' tables too, and nothing can leave them out. Jobs belong to their
// server, so a subscriber discards what it is sent of them. But it stops at the first row of a table that it lacks,
// and a job makes its target without a CREATE TABLE that anyone could repeat there. So one row describes the
// target.

#include "extension/jobs/replication.hpp"

#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"
#include "extension/server/own_tables.hpp"

namespace pg_ged {
namespace {

// In place of a ged::job::Input, in that row of ged_job_input.
constexpr int64_t kTargetDescription = -1;

constexpr std::string_view kDescribeTarget = R"(
INSERT INTO @.ged_job_input
SELECT $1, $2, 0, convert_to(json_build_object('schema_name', nspname, 'table_name', relname, 'columns', columns)::text, 'UTF8')
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace,
     LATERAL (SELECT json_agg(json_build_array(attname, typname) ORDER BY attnum) AS columns FROM pg_attribute
              LEFT JOIN pg_type ON pg_type.oid = atttypid AND typnamespace = 'pg_catalog'::regnamespace
              WHERE attrelid = pg_class.oid AND attnum > 0) AS described
WHERE pg_class.oid = $3::oid
  AND (EXISTS (SELECT FROM pg_publication WHERE puballtables)
       OR relnamespace IN (SELECT pnnspid FROM pg_publication_namespace))
RETURNING $3::oid::regclass)";

// An id of a type that is not built in becomes text: a user's type could run code as the table's owner.
constexpr std::string_view kWriteCreateTable = R"(
SELECT format('CREATE TABLE IF NOT EXISTS %I.%I (%s)', schema_name, table_name,
              string_agg(format('%I pg_catalog.%I', described ->> 0, coalesce(described ->> 1, 'text')), ', ' ORDER BY place))
FROM json_to_record(convert_from($1, 'UTF8')::json) AS target (schema_name text, table_name text, columns json),
     json_array_elements(columns) WITH ORDINALITY AS each_column (described, place)
GROUP BY schema_name, table_name)";

void create_announced_target(const TriggerData& change) {
  const bool is_input = strcmp(RelationGetRelationName(change.tg_relation), "ged_job_input") == 0;
  if (!is_input || !TRIGGER_FIRED_BY_INSERT(change.tg_event)) return;
  if (DatumGetInt16(field_of(change, "input")) != kTargetDescription) return;
  const std::string_view description = bytes_of(field_of(change, "frozen_rows"));
  guarded([&] {
    const std::string statement = run_as_owner(kWriteCreateTable, {Bytes{description}}).at(0).at(0);
    call_server([&] {
      SPI_connect();
      SPI_execute(statement.c_str(), false, 0);
      SPI_finish();
    });
  });
}

}  // namespace

void announce_target(int64_t job, Oid target) {
  for (const OwnRow& row : run_as_owner(kDescribeTarget, {job, kTargetDescription, int64_t{target}})) {
    call_server([&] {
      ereport(NOTICE, errmsg("the new table %s is published, so subscribers create it too", row[0].c_str()),
              errhint("It stays empty there until ALTER SUBSCRIPTION ... REFRESH PUBLICATION."));
    });
  }
}

}  // namespace pg_ged

SQL_FUNCTION(ged_discard_replicated_job) {
  using namespace pg_ged;
  const TriggerData& change = row_change_of(fcinfo);
  if (!is_replicated_change()) return let_through(change);
  create_announced_target(change);
  return PointerGetDatum(nullptr);
}
