"""A pair that takes long holds up no other, and is neither lost nor written twice."""

import os
import signal

import psycopg
import pytest

from regress.jobs import engine_of, finish, load_compounds, state_of
from regress.workload import crash, wait_until
from scripts.reference import random_graph
from scripts.session import Session

WORKER = "SELECT pid FROM pg_stat_activity WHERE backend_type = 'pg_ged worker'"
# No search tells the distance between two of these in any time. Each is beyond the joins' limit from all small graphs.
ENDLESS = [str(random_graph(60, 800, seed)) for seed in (1, 2, 3)]
SMALL_PAIRS = "SELECT a.id, b.id, ged_exact(a.g, b.g) FROM small a JOIN small b ON"
NEAREST = """SELECT a.id, near.* FROM small a, LATERAL (
    SELECT b.id, ged_exact(a.g, b.g) AS d FROM small b WHERE b.id <> a.id ORDER BY d, b.id LIMIT 2) near"""
# The job, its rows, and its hard pairs.
JOBS = {
    "given": ("ged_score('SELECT a.id, a.g, b.g FROM mixed a JOIN mixed b ON b.id = a.id + 1 AND a.id <> 0 ORDER BY 1'",
              "SELECT a.id, ged_exact(a.g, b.g) FROM small a JOIN small b ON b.id = a.id + 1", 2),
    "by_id": ("ged_score('TABLE mixed', pairs => 'VALUES (0, -1), (1, 2), (-1, -2), (3, 2)'",
              f"{SMALL_PAIRS} a.id IN (1, 3) AND b.id = 2", 2),
    "within": ("ged_join('TABLE mixed', max_distance => 600", f"{SMALL_PAIRS} a.id < b.id", 3),
    "nearest": ("ged_join('TABLE mixed', max_distance => 600, k => 2", NEAREST, 3),
}


@pytest.fixture(scope="module", autouse=True)
def graphs(cluster):
    db = Session(cluster)
    load_compounds(db, "small", ["CCO", "CCN", "c1ccccc1", "CC(=O)O", "C", "OCCO", "C1CC1", "CC#N"])
    db.rows("""CREATE TABLE mixed AS SELECT 1 - n::int AS id, text::graph AS g
               FROM unnest(%s::text[]) WITH ORDINALITY AS t (text, n) UNION ALL TABLE small""", ENDLESS)


@pytest.fixture(autouse=True)
def clean(cluster):
    yield
    Session(cluster).rows("SELECT ged_drop_job(id) FROM ged_jobs; DROP TABLE IF EXISTS t")


def start(db, kind, options=""):
    """Returns once only the hard pairs are left."""
    submit, expected, hard_pairs = JOBS[kind]
    measure = ", measure => 'exact'" if "score" in submit else ""
    job = db.value(f"SELECT {submit}{measure}, target => 't', threads => 1{options})")
    left = (len(db.rows(expected)), hard_pairs)
    wait_until(lambda: db.rows("SELECT rows_written, hard_pairs FROM ged_jobs WHERE id = %s", job) == [left])
    return job, sorted(db.rows(expected))


def make_easy(db, job):
    """Puts two small graphs in the place of the endless ones, in the stored hard pairs."""
    for endless, small in zip(ENDLESS, ["CCCCCC", "CCCCCN", "NCCCCN"]):
        old, new = (len(graph).to_bytes(4, "little") + graph
                    for graph in db.rows("SELECT graph_send(%s), graph_send(%s)", endless, small)[0])
        for chunk, stored in db.rows("SELECT chunk, frozen_rows FROM ged_job_input WHERE job = %s AND input = 5", job):
            db.rows("UPDATE ged_job_input SET frozen_rows = %s WHERE (job, input, chunk) = (%s, 5, %s)",
                    stored.replace(old, new), job, chunk)


@pytest.mark.parametrize("kind, options", [*((kind, "") for kind in JOBS), ("within", ", device => 'emulated'"),
                                           ("nearest", ", device => 'emulated'")])
def test_easy_pairs_come_first_and_outlast_a_cancellation(db, kind, options):
    job, expected = start(db, kind, options)
    assert db.rows("SELECT state, progress < 1, time_left FROM ged_jobs WHERE id = %s", job) == [("running", True, None)]
    assert db.value("SELECT ged_cancel(%s)", job)
    assert sorted(db.rows("TABLE t")) == expected
    assert db.value("SELECT hard_pairs FROM ged_jobs WHERE id = %s", job) == JOBS[kind][2]


@pytest.mark.parametrize("kind, settled", [
    ("given", [(-2, 1), (-1, 1)]), ("by_id", [(-1, -2, 1), (0, -1, 1)]), ("within", [(-2, -1, 1), (-2, 0, 2), (-1, 0, 1)])])
def test_hard_pairs_outlast_crashes(cluster, db, kind, settled):
    job, expected = start(db, kind)
    os.kill(engine_of(db.value(WORKER)), signal.SIGKILL)
    db.rows("CHECKPOINT")
    crash(cluster, db.value(WORKER))
    db = Session(cluster)
    make_easy(db, job)
    db.rows("SELECT ged_resume(%s)", job)
    db.rows("CALL ged_wait(%s)", job)
    assert sorted(db.rows("TABLE t")) == settled + expected
    assert db.rows("SELECT rows_written, hard_pairs, progress FROM ged_jobs") == [(len(settled + expected), 0, 1)]


def test_a_hard_pair_does_not_wait_for_a_harder_one(db):
    job, expected = start(db, "by_id")
    db.rows("SELECT ged_cancel(%s)", job)
    first = db.value("SELECT frozen_rows FROM ged_job_input WHERE input = 5 AND chunk = 0")
    make_easy(db, job)
    db.rows("UPDATE ged_job_input SET frozen_rows = %s WHERE input = 5 AND chunk = 0; SELECT ged_resume(%s)", first, job)
    wait_until(lambda: db.value("SELECT hard_pairs FROM ged_jobs") == 1)
    assert sorted(db.rows("TABLE t")) == [(-1, -2, 1)] + expected


@pytest.mark.parametrize("submit", [
    "ged_score('TABLE slow', measure => 'exact'", "ged_join('TABLE slow', max_distance => 99",
    "ged_join('TABLE slow', max_distance => 99, k => 2",
    """ged_join('TABLE slow', max_distance => 99, costs => '{"node_del": 2}'"""])
def test_searches_that_are_broken_off_change_no_value(db, submit):
    """Freezing the engine makes whichever pairs it is at outlast their limits."""
    db.rows("CREATE TEMP TABLE slow AS SELECT n::int, text::graph FROM unnest(%s::text[]) WITH ORDINALITY AS t (text, n)",
            [str(random_graph(14, 30, seed)) for seed in range(5)])
    finish(db, f"{submit}, target => 'whole')")
    job = db.value(f"SELECT {submit}, target => 't')")
    db.rows("BEGIN; LOCK t")
    wait_until(lambda: db.value("SELECT device FROM ged_jobs WHERE id = %s", job))
    engine = engine_of(db.value("SELECT worker_pid FROM ged_job_queue WHERE id = %s", job))
    os.kill(engine, signal.SIGSTOP)
    db.rows("SELECT pg_sleep(0.3)")
    os.kill(engine, signal.SIGCONT)
    db.rows("COMMIT")
    db.rows("CALL ged_wait(%s)", job)
    assert sorted(db.rows("TABLE t")) == sorted(db.rows("TABLE whole")) != []
    db.rows("DROP TABLE whole")


@pytest.mark.parametrize("if_exists, old_rows", [("append", [(0, 0, 0)]), ("replace", [])])
def test_held_rows_are_written_on_request(db, if_exists, old_rows):
    db.rows("CREATE TABLE t (left_id, right_id, distance) AS VALUES (0, 0, 0::float8)")
    job, expected = start(db, "within", f", if_exists => '{if_exists}'")
    if if_exists == "append":
        assert db.value("SELECT ged_cancel(%s, keep => false)", job) and state_of(db, job) == "cancelled"
    assert db.rows("TABLE t") == [(0, 0, 0)]
    assert db.value("SELECT ged_cancel(%s, keep => true)", job)
    db.rows("CALL ged_wait(%s)", job)
    assert sorted(db.rows("TABLE t")) == old_rows + expected
    assert "hard pairs left out: 3" in db.notices[-1] and not db.rows("TABLE ged_job_input")
    assert db.rows("SELECT ged_cancel(%s, keep => true), ged_resume(%s)", job, job) == [(False, False)]


@pytest.mark.parametrize("options, if_exists", [
    ("", "error"), (", effort => 0", "append"), (", method => 'branch', costs => '{\"node_sub\": 0.3}'", "replace")])
def test_bounds(db, options, if_exists):
    db.rows("""CREATE TEMP TABLE pairs AS SELECT a.id * 100 + b.id AS id, a.g AS a, b.g AS b
               FROM mixed a, mixed b WHERE a.id <> -2
               UNION ALL VALUES (5000, NULL, 'C'::graph), (5001, '{"nodes": []}'::graph, 'C')""")
    finish(db, f"ged_score('TABLE pairs', 't', measure => 'bounds', if_exists => '{if_exists}'{options})")
    rows = db.rows("SELECT id, lower, upper, exact, mapping::text FROM t ORDER BY id")
    assert rows == db.rows(f"""SELECT id, bounds.*, ged_mapping(a, b{options})::text
                               FROM pairs LEFT JOIN ged_bounds(a, b{options}) bounds ON true ORDER BY id""")
    assert {row[3] for row in rows} == {True, False, None}


def test_relative_bounds_of_all_pairs(db):
    finish(db, "ged_score('TABLE mixed', 't', measure => 'bounds', relative => true, device => 'emulated')")
    assert db.rows("""SELECT count(*), bool_and(t.upper = ged_relative(a.g, b.g)
                                               AND abs(t.lower / t.upper - whole.lower / whole.upper) < 1e-12)
                      FROM t JOIN mixed a ON a.id = left_id JOIN mixed b ON b.id = right_id, ged_bounds(a.g, b.g) whole"""
                   ) == [(55, True)]
    with pytest.raises(psycopg.errors.UndefinedColumn):
        db.rows("SELECT ged_score('TABLE mixed', 't', if_exists => 'append')")
