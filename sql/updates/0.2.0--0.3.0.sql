\echo Use "ALTER EXTENSION pg_ged UPDATE" to load this file. \quit

-- The type

-- Molecules

-- Readers

-- Distances and the index

-- Models

-- The job queue

-- Joins and scoring

ALTER TABLE ged_job_queue ADD cpu_reason text;

CREATE OR REPLACE VIEW ged_jobs WITH (security_barrier) AS
SELECT id, kind, shown.state, submitter, coalesce(target::text, model_name) AS target, device, progress,
       CASE WHEN shown.state = 'running' AND progress > progress_at_start + 1e-6 THEN
         date_trunc('second', (clock_timestamp() - started_at) * ((1 - progress) / (progress - progress_at_start)))
       END AS time_left,
       rows_written, error,
       jsonb_build_object('reading', reading_seconds, 'filtering', filtering_seconds, 'inference', inference_seconds,
                          'search', search_seconds, 'writing', writing_seconds) AS seconds,
       submitted_at, started_at, finished_at, cpu_reason
FROM ged_job_queue AS job,
     LATERAL (SELECT CASE WHEN job.state NOT IN ('queued', 'running') THEN job.state
                          WHEN ged_job_is_interrupted(job.id) THEN 'interrupted'
                          ELSE job.state END) AS shown (state)
WHERE pg_has_role(submitter::oid, 'USAGE');

-- Privileges
