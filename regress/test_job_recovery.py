"""Whatever stops a job, it ends with the rows of an uninterrupted run."""

import itertools
import os
import signal

import psycopg
import pytest

from regress.jobs import engine_of, finish, is_gone, open_gate, state_of, submit_gated, worker_at_gate
from regress.workload import crash, wait_until
from scripts.session import Session

# Long ids make quick jobs write several batches.
IDS = "SELECT repeat('x', 400) || i AS id, g FROM generate_series(1, {}) i JOIN shape ON n = i % 9"
SUBMITS = {
    "score": f"ged_score($$SELECT *, 'CCO'::graph FROM ({IDS.format(60000)}) t$$, '{{}}')",
    "matrix": f"ged_score($${IDS.format(5000)}$$, '{{}}', right_query => 'TABLE shape')",
    "triangle": "ged_score($$SELECT i, CASE WHEN i % 40 = 0 THEN g END"
                " FROM generate_series(1, 1100) i JOIN shape ON n = i % 9$$, '{}')",
    "by_id": f"ged_score($${IDS.format(100)}$$, '{{}}', right_query => 'TABLE shape',"
             " pairs => $$SELECT repeat('x', 400) || 1 + i % 100, i % 9 FROM generate_series(1, 70000) i$$)",
    "within": f"ged_join($${IDS.format(5000)}$$, 'TABLE shape', '{{}}', max_distance => 18)",
    "nearest": f"ged_join($${IDS.format(9000)}$$, 'TABLE shape', '{{}}', k => 7)",
}
targets = (f"target{number}" for number in itertools.count())


def digest(db, table):
    return db.rows(f"SELECT count(*), sum(hashtextextended(t::text, 0)) FROM {table} t")[0]


@pytest.fixture(scope="module")
def uninterrupted(cluster):
    db = Session(cluster)
    db.rows("CREATE TABLE shape AS SELECT n, repeat('C', n + 1)::graph AS g FROM generate_series(0, 8) n")
    for kind, submit in SUBMITS.items():
        finish(db, submit.format(f"whole_{kind}"))
    return {kind: digest(db, f"whole_{kind}") for kind in SUBMITS}


class HalfDone:
    def __init__(self, db, kind, expected):
        self.target, self.expected = next(targets), expected
        self.job = submit_gated(db, SUBMITS[kind].format(self.target), self.target)
        self.worker = worker_at_gate(db)
        self.engine = engine_of(self.worker)
        assert 0 < digest(db, self.target)[0] < expected[0]

    def check_ends_whole(self, db):
        open_gate(db)
        db.rows("CALL ged_wait(%s)", self.job)
        assert digest(db, self.target) == self.expected
        assert db.rows("SELECT rows_written, progress FROM ged_jobs WHERE id = %s", self.job) == [(self.expected[0], 1)]
        assert not db.rows("SELECT FROM ged_job_input WHERE job = %s", self.job)
        db.rows(f"DROP TABLE {self.target}")


@pytest.fixture
def half_done(db, uninterrupted, request):
    kind = getattr(request, "param", "score")
    return HalfDone(db, kind, uninterrupted[kind])


each_kind = pytest.mark.parametrize("half_done", SUBMITS, indirect=True)
main_kinds = pytest.mark.parametrize("half_done", ["score", "within", "nearest"], indirect=True)


@each_kind
def test_a_killed_engine_is_started_again(db, half_done):
    os.kill(half_done.engine, signal.SIGKILL)
    half_done.check_ends_whole(db)


@main_kinds
def test_a_terminated_worker(db, half_done):
    db.rows("SELECT pg_terminate_backend(%s, 60000)", half_done.worker)
    wait_until(lambda: is_gone(half_done.engine))
    assert state_of(db, half_done.job) == "interrupted"
    with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState, match="interrupted"):
        db.rows("CALL ged_wait(%s)", half_done.job)
    assert db.value("SELECT ged_resume(%s)", half_done.job)
    half_done.check_ends_whole(db)


@main_kinds
def test_a_crashed_server(cluster, half_done):
    crash(cluster, half_done.worker)
    wait_until(lambda: is_gone(half_done.engine))
    db = Session(cluster)
    # The claim itself was committed to disk before the engine started.
    assert state_of(db, half_done.job) == "interrupted"
    db.rows("SELECT ged_resume(%s)", half_done.job)
    half_done.check_ends_whole(db)


def test_cancel_and_resume(db, half_done):
    assert db.rows("SELECT state, device, time_left IS NOT NULL FROM ged_jobs WHERE id = %s", half_done.job) in (
        [("running", device, True)] for device in ("cpu", "cuda"))
    assert db.value("SELECT ged_cancel(%s)", half_done.job)
    wait_until(lambda: is_gone(half_done.worker))
    assert state_of(db, half_done.job) == "cancelled" and not db.value("SELECT ged_cancel(%s)", half_done.job)
    assert db.value("SELECT ged_resume(%s)", half_done.job)
    half_done.check_ends_whole(db)
    assert not db.value("SELECT ged_resume(%s)", half_done.job)


def test_a_cancellation_that_rolls_back(db, half_done):
    db.rows("BEGIN; SELECT ged_cancel(%s); ROLLBACK", half_done.job)
    half_done.check_ends_whole(db)


def test_a_failed_job_can_be_resumed(db, half_done):
    db.rows(f"""CREATE OR REPLACE FUNCTION {half_done.target}_gate() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN RAISE disk_full USING MESSAGE = ''no room''; END'""")
    open_gate(db)
    with pytest.raises(psycopg.errors.DiskFull, match="failed: no room"):
        db.rows("CALL ged_wait(%s)", half_done.job)
    db.rows(f"DROP TRIGGER gate ON {half_done.target}; SELECT ged_resume({half_done.job})")
    half_done.check_ends_whole(db)


@pytest.mark.parametrize("is_preloaded", [False, True])
def test_a_restart(cluster, db, half_done, is_preloaded):
    if is_preloaded:
        db.rows("ALTER SYSTEM SET shared_preload_libraries = pg_ged")
    cluster.stop()
    cluster.start()
    db = Session(cluster)
    if is_preloaded:
        wait_until(lambda: state_of(db, half_done.job) != "interrupted")
    else:
        assert state_of(db, half_done.job) == "interrupted"
        db.rows("SELECT ged_resume(%s)", half_done.job)
    half_done.check_ends_whole(db)
