#!/usr/bin/env bash
# usage: nightly.sh FILE
# Loads a vendor's file, and finds the three nearest in the table catalogue for each compound that has no matches yet.
# It can be killed at any point and run again, also twice at once.
set -euo pipefail

pg_ged_load offers "$1" --key name --parent --quiet

psql -XqAt -v ON_ERROR_STOP=1 >/dev/null <<'END'
SELECT pg_advisory_lock(hashtext('nightly'));
CREATE TABLE IF NOT EXISTS offer_matches (
  left_id bigint, right_id bigint, distance float8, PRIMARY KEY (left_id, right_id));

-- The job of a run that was killed has added either all of its rows or none. Once it is dropped, it adds no more.
SELECT ged_drop_job(id) FROM ged_jobs WHERE target = 'offer_matches';

SELECT ged_join('SELECT id, g FROM offers o WHERE NOT EXISTS (SELECT FROM offer_matches WHERE left_id = o.id)',
                'SELECT id, g FROM catalogue', 'offer_matches', k => 3, if_exists => 'append') AS job \gset
CALL ged_wait(:job);
END

psql -XqAt -c "SELECT count(DISTINCT left_id) || ' offers have ' || count(*) || ' matches' FROM offer_matches"
