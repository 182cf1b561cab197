#include "extension/jobs/submitter.hpp"

#include "extension/jobs/transaction.hpp"
#include "extension/server/own_tables.hpp"

namespace pg_ged {

void record_session_settings(int64_t job) {
  std::vector<const char*> names{"search_path", "TimeZone",   "DateStyle", "IntervalStyle",
                                 "lc_monetary", "lc_numeric", "lc_time",   "default_text_search_config"};
  // An application's own, such as app.tenant.
  for (const config_generic* setting : call_server(all_settings)) {
    if ((setting->flags & GUC_CUSTOM_PLACEHOLDER) != 0 && setting->source >= PGC_S_GLOBAL)
      names.push_back(setting->name);
  }
  for (const char* name : names) {
    const char* value = call_server([&] { return GetConfigOption(name, false, false); });
    if (value != nullptr) add_note(job, JobNote::session_setting, std::string(name) + '\0' + value);
  }
}

// Connecting as the submitter would fail for a role that cannot log in.
void become_submitter(const ClaimedJob& job) {
  const bool may_submit =
      !run_as_owner(
           "SELECT FROM @.ged_job_queue AS job, pg_proc, pg_roles"
           " WHERE job.id = $1 AND pg_roles.oid = submitter::oid AND proname = ('ged_' || kind)::name"
           " AND pronamespace = $2::oid AND probin IS NOT NULL"
           " AND has_function_privilege(pg_roles.oid, pg_proc.oid, 'EXECUTE')",
           {job.claim.job, int64_t{call_server(extension_schema)}})
           .empty();
  call_server([&] {
    if (!may_submit) {
      ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
              errmsg("the job's submitter may no longer run such jobs"));
    }
    lock_role(false);
    override_setting("session_authorization", GetUserNameFromId(job.submitter, false));
    override_setting("role", "none");
    pgstat_report_activity(STATE_RUNNING, psprintf("pg_ged job " INT64_FORMAT, job.claim.job));
  });
  for (int i = 0; const auto setting = read_note(job.claim.job, JobNote::session_setting, i); ++i) {
    // A name that was nobody's may belong to a module that is loaded here. Its refusal is only logged.
    call_server([name = setting->c_str()] {
      set_config_option(name, name + strlen(name) + 1, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SET, true, LOG,
                        false);
    });
  }
}

void override_setting(const char* name, const char* value) {
  SetConfigOption(name, value, PGC_POSTMASTER, PGC_S_OVERRIDE);
}

}  // namespace pg_ged
