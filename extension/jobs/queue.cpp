#include "extension/jobs/queue.hpp"

#include "extension/jobs/launch.hpp"
#include "extension/server/fence.hpp"
#include "extension/server/own_tables.hpp"

namespace pg_ged {
namespace {

constexpr const char* kStillClaimed = " WHERE id = $1 AND claim = $2 AND state = 'running' ";
// Of the job with id $1 and target $2.
constexpr const char* kIsEarlier = " WHERE id < $1 AND target = $2::text AND state <> 'done' AND checkpoint >= 0 ";
// Reading the settings as JSON would fail on a label that the database's encoding lacks.
constexpr const char* kReplaces = R"( strpos(settings::text, '"if_exists":"replace"') > 0 )";

bool is_alive(int64_t job, const std::string& token) {
  return call_server([claim = Claim{job, std::stoll(token)}] { return is_held(claim); });
}

bool update_claimed(const std::string& changes, std::initializer_list<Parameter> parameters) {
  return !run_as_owner("UPDATE @.ged_job_queue SET " + changes + kStillClaimed + "RETURNING id", parameters)
              .empty();
}

}  // namespace

void add_note(int64_t job, JobNote note, std::string_view bytes) {
  run_as_owner(
      "INSERT INTO @.ged_job_input"
      " SELECT $1, $2, coalesce(max(chunk) + 1, 0), $3 FROM @.ged_job_input WHERE job = $1 AND input = $2",
      {job, static_cast<int64_t>(note), Bytes{bytes}});
}

std::optional<std::string> read_note(int64_t job, JobNote note, int64_t number) {
  std::vector<OwnRow> rows =
      run_as_owner("SELECT frozen_rows FROM @.ged_job_input WHERE job = $1 AND input = $2 AND chunk = $3",
                   {job, static_cast<int64_t>(note), number});
  return rows.empty() ? std::nullopt : std::optional(std::move(rows[0][0]));
}

std::optional<std::pair<std::string, std::string>> read_next_note(int64_t job, JobNote note, int64_t first) {
  std::vector<OwnRow> rows = run_as_owner(
      "SELECT chunk, frozen_rows FROM @.ged_job_input WHERE job = $1 AND input = $2 AND chunk >= $3 ORDER BY chunk "
      "LIMIT 1",
      {job, static_cast<int64_t>(note), first});
  return rows.empty() ? std::nullopt : std::optional(std::pair(rows[0][0], std::move(rows[0][1])));
}

void drop_note(int64_t job, JobNote note, int64_t number) {
  run_as_owner("DELETE FROM @.ged_job_input WHERE job = $1 AND input = $2 AND chunk = $3",
               {job, static_cast<int64_t>(note), number});
}

int64_t count_notes(int64_t job, JobNote note) {
  return std::stoll(run_as_owner("SELECT count(*) FROM @.ged_job_input WHERE job = $1 AND input = $2",
                                 {job, static_cast<int64_t>(note)})[0][0]);
}

bool has_job_queue() {
  return call_server([] { return get_relname_relid("ged_job_queue", extension_schema()) != InvalidOid; });
}

bool has_runnable_job() {
  // Waits for a row that claim_next_job() skips, so that a worker does not spin on it.
  return !run_as_owner("SELECT FROM @.ged_job_queue WHERE " + std::string(kIsRunnable) + " LIMIT 1 FOR UPDATE")
              .empty();
}

std::optional<ClaimedJob> claim_next_job() {
  const int64_t token = GetCurrentTimestamp();
  const std::vector<OwnRow> rows = run_as_owner(
      "UPDATE @.ged_job_queue SET state = 'running', claim = $1, worker_pid = pg_backend_pid(),"
      " started_at = clock_timestamp(), progress_at_start = CASE WHEN checkpoint > 0 THEN progress ELSE 0 END"
      " WHERE id = (SELECT id FROM @.ged_job_queue WHERE " +
          std::string(kIsRunnable) +
          " ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)"
          " RETURNING id, submitter::oid, coalesce(target::oid, 0), model_name, settings",
      {token});
  if (rows.empty()) return std::nullopt;
  const OwnRow& row = rows[0];
  const Claim claim{std::stoll(row[0]), token};
  call_server([&] { lock_claim(claim); });
  return ClaimedJob{claim, static_cast<Oid>(std::stoul(row[1])), static_cast<Oid>(std::stoul(row[2])), row[3],
                    row[4]};
}

std::optional<Checkpoint> checkpoint_of(Claim claim) {
  const std::vector<OwnRow> rows =
      run_as_owner(std::string("SELECT checkpoint, progress FROM @.ged_job_queue") + kStillClaimed + "FOR UPDATE",
                   {claim.job, claim.token});
  if (rows.empty()) return std::nullopt;
  return Checkpoint{std::stoll(rows[0][0]), std::stod(rows[0][1]), count_notes(claim.job, JobNote::hard_pair)};
}

bool record_status(Claim claim, std::string_view status, int64_t rows, double writing_seconds) {
  return update_claimed(
      "rows_written = rows_written + $4, writing_seconds = writing_seconds + $5,"
      " (device, progress, checkpoint, reading_seconds, filtering_seconds, inference_seconds, search_seconds) ="
      " (SELECT said.device, said.progress, said.checkpoint, reading_seconds + reading, filtering_seconds + "
      "filtering,"
      "         inference_seconds + inference, search_seconds + search"
      "  FROM json_to_record($3::json) AS said (device text, progress float8, checkpoint bigint,"
      "       reading float8, filtering float8, inference float8, search float8))",
      {claim.job, claim.token, status, rows, writing_seconds});
}

bool record_end(Claim claim) {
  if (!update_claimed("state = 'done', progress = 1, finished_at = clock_timestamp()", {claim.job, claim.token}))
    return false;
  drop_frozen_rows(claim.job);
  return true;
}

void record_early_end(Claim claim, const Checkpoint& reached) {
  update_claimed(
      "checkpoint = -1, error_code = '55000', error_hint = NULL, error = format('ged_cancel ended it after %s%% of "
      "its"
      " input; hard pairs left out: %s', floor(100 * $3), $4)",
      {claim.job, claim.token, reached.progress, reached.hard_pairs});
}

void record_cpu_reason(Claim claim, std::string_view reason) {
  // Not until ALTER EXTENSION UPDATE has run.
  const bool has_column = call_server([] {
    return get_attnum(get_relname_relid("ged_job_queue", extension_schema()), "cpu_reason") != InvalidAttrNumber;
  });
  if (has_column) update_claimed("cpu_reason = nullif($3, '')", {claim.job, claim.token, reason});
}

void record_failure(Claim claim, const JobError& error) {
  update_claimed("state = 'failed', finished_at = clock_timestamp(), error_code = $3, error = $4, error_hint = $5",
                 {claim.job, claim.token, unpack_sql_state(error.sqlstate), error.message, error.hint});
}

bool is_earlier_job_replacing(const ClaimedJob& job) {
  // The lock waits for a worker that is claiming such a job.
  const std::vector<OwnRow> rows = run_as_owner(std::string("SELECT id, coalesce(claim, 0) FROM @.ged_job_queue") +
                                                    kIsEarlier + "AND" + kReplaces + "FOR SHARE",
                                                {job.claim.job, int64_t{job.target}});
  return std::ranges::any_of(rows, [](const OwnRow& row) { return is_alive(std::stoll(row[0]), row[1]); });
}

void supersede_earlier_jobs(const ClaimedJob& job, bool has_replaced) {
  for (const OwnRow& row : run_as_owner(std::string("UPDATE @.ged_job_queue SET checkpoint = -1") + kIsEarlier +
                                            "AND ($3 = 1 OR" + kReplaces + ") RETURNING id",
                                        {job.claim.job, int64_t{job.target}, int64_t{has_replaced}})) {
    const int64_t earlier = std::stoll(row[0]);
    // A job whose rows would have been replaced by now has nothing left to do.
    const std::vector<OwnRow> ended = run_as_owner(
        "UPDATE @.ged_job_queue SET state = $2, finished_at = clock_timestamp(), error_code = '55000',"
        " error_hint = NULL, error = format($3, $4) WHERE id = $1 AND state IN ('queued', 'running')"
        " RETURNING coalesce(claim, 0), worker_pid",
        {earlier, has_replaced ? "done" : "failed",
         has_replaced ? "the later job %s replaced its rows" : "the later job %s appended to its target first",
         job.claim.job});
    if (!ended.empty() && is_alive(earlier, ended[0][0])) kill(std::stoi(ended[0][1]), SIGINT);
    drop_frozen_rows(earlier);
  }
}

void requeue(int64_t job) {
  run_as_owner(
      "UPDATE @.ged_job_queue SET state = 'queued', queued_at = clock_timestamp(), finished_at = NULL, error = NULL"
      " WHERE id = $1",
      {job});
  call_server(start_worker_at_commit);
}

void requeue_interrupted_jobs() {
  for (const OwnRow& row : run_as_owner("SELECT id, coalesce(claim, 0) FROM @.ged_job_queue"
                                        " WHERE state IN ('queued', 'running') ORDER BY id FOR UPDATE")) {
    if (const int64_t job = std::stoll(row[0]); !is_alive(job, row[1])) requeue(job);
  }
}

void drop_frozen_rows(int64_t job) { run_as_owner("DELETE FROM @.ged_job_input WHERE job = $1", {job}); }

}  // namespace pg_ged
