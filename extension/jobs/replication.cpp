// A publication of all tables has the jobs' tables too, and nothing can leave them out. Jobs belong to their
// server, so a subscriber discards what it is sent of them. But it stops at the first row of a table that it lacks,
// and a job makes its target without a CREATE TABLE that anyone could repeat there. So one row describes the
// target.

#include "extension/jobs/replication.hpp"

#include "extension/jobs/queue.hpp"
#include "extension/server/datum.hpp"
#include "extension/server/fence.hpp"
#include "extension/server/own_tables.hpp"

namespace pg_ged {
namespace {

// Each publication that has the table, and whether it would carry the description.
constexpr std::string_view kFindPublications = R"(
SELECT quote_ident(pubname), $1::oid::regclass,
       pubinsert AND $2::oid IN (SELECT relid FROM pg_get_publication_tables(pubname::text)), $2::oid::regclass
FROM pg_publication WHERE $1::oid IN (SELECT relid FROM pg_get_publication_tables(pubname::text)))";

constexpr std::string_view kDescribeTarget = R"(
SELECT convert_to(json_build_object('schema_name', nspname, 'table_name', relname, 'columns', columns)::text, 'UTF8')
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace,
     LATERAL (SELECT json_agg(json_build_array(attname, typname) ORDER BY attnum) AS columns FROM pg_attribute
              LEFT JOIN pg_type ON pg_type.oid = atttypid AND typnamespace = 'pg_catalog'::regnamespace
              WHERE attrelid = pg_class.oid AND attnum > 0) AS described
WHERE pg_class.oid = $1::oid)";

// An id of a type that is not built in becomes text: a user's type could run code as the table's owner.
constexpr std::string_view kWriteCreateTable = R"(
SELECT CASE WHEN to_regnamespace(quote_ident(schema_name)) IS NULL
            THEN format('CREATE SCHEMA %I; ', schema_name) ELSE '' END ||
       format('CREATE TABLE IF NOT EXISTS %I.%I (%s)', schema_name, table_name,
              string_agg(format('%I pg_catalog.%I', described ->> 0, coalesce(described ->> 1, 'text')), ', ' ORDER BY place))
FROM json_to_record(convert_from($1, 'UTF8')::json) AS target (schema_name text, table_name text, columns json),
     json_array_elements(columns) WITH ORDINALITY AS each_column (described, place)
GROUP BY schema_name, table_name)";

void create_announced_target(const TriggerData& change) {
  const bool is_input = strcmp(RelationGetRelationName(change.tg_relation), "ged_job_input") == 0;
  if (!is_input || !TRIGGER_FIRED_BY_INSERT(change.tg_event)) return;
  if (JobNote{DatumGetInt16(field_of(change, "input"))} != JobNote::target_description) return;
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
  const Oid notes = call_server([] { return get_relname_relid("ged_job_input", extension_schema()); });
  const std::vector<OwnRow> publications = run_as_owner(kFindPublications, {int64_t{target}, int64_t{notes}});
  if (publications.empty()) return;
  const char* table = publications[0][1].c_str();
  for (const OwnRow& row : publications) {
    if (row[2] == "t") continue;
    call_server([&] {
      ereport(
          ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("the new table %s would halt the subscribers of publication %s", table, row[0].c_str()),
          errdetail("They learn of it through inserts into %s, which the publication lacks.", row[3].c_str()),
          errhint("Add that table to the publication and refresh the subscriptions. Or create the target on both "
                  "sides, and pass if_exists => 'append' or 'replace'."));
    });
  }
  add_note(job, JobNote::target_description, run_as_owner(kDescribeTarget, {int64_t{target}}).at(0).at(0));
  call_server([&] {
    ereport(NOTICE, errmsg("the new table %s is published, so subscribers create it too", table),
            errhint("It stays empty there until ALTER SUBSCRIPTION ... REFRESH PUBLICATION."));
  });
}

}  // namespace pg_ged

SQL_FUNCTION(ged_discard_replicated_job) {
  using namespace pg_ged;
  const TriggerData& change = row_change_of(fcinfo);
  if (!is_replicated_change()) return let_through(change);
  create_announced_target(change);
  return PointerGetDatum(nullptr);
}
