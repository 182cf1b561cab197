#pragma once

namespace pg_ged {

// ged.max_jobs, at once in each database.
inline int max_jobs = 2;
// ged.max_job_threads; 0 means as many as there are cores.
inline int max_job_threads = 0;

}  // namespace pg_ged
