#include "extension/jobs/held_rows.hpp"

#include "extension/jobs/target.hpp"
#include "extension/server/fence.hpp"
#include "extension/server/own_tables.hpp"

namespace pg_ged {
namespace {

// After the inputs that the engine reads.
constexpr int64_t kHeldRows = ged::job::kInputs;

}  // namespace

int64_t hold_rows(int64_t job, std::string_view rows) {
  run_as_owner(
      "INSERT INTO @.ged_job_input"
      " SELECT $1, $2, coalesce(max(chunk) + 1, 0), $3 FROM @.ged_job_input WHERE job = $1 AND input = $2",
      {job, kHeldRows, Bytes{rows}});
  return std::ranges::count(rows, '\n');
}

void release_rows(const ClaimedJob& job, bool replaces, bool has_two_ids) {
  // Even without rows, a job fails if its target is gone.
  call_server([&] {
    replaces ? empty_target(job.target) : static_cast<void>(append_to_target(job.target, "", has_two_ids));
  });
  MemoryContext scratch = call_server(
      [] { return AllocSetContextCreate(CurrentMemoryContext, "ged held rows", ALLOCSET_DEFAULT_SIZES); });
  for (int64_t chunk = 0;; ++chunk) {
    const std::vector<OwnRow> found =
        run_as_owner("SELECT frozen_rows FROM @.ged_job_input WHERE job = $1 AND input = $2 AND chunk = $3",
                     {job.claim.job, kHeldRows, chunk});
    if (found.empty()) return;
    call_server([&] {
      MemoryContext outer = MemoryContextSwitchTo(scratch);
      append_to_target(job.target, found[0][0], has_two_ids);
      MemoryContextSwitchTo(outer);
      MemoryContextReset(scratch);
    });
  }
}

}  // namespace pg_ged
