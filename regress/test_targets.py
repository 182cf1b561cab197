"""Jobs that append to a table or replace its rows do so at once or not at all."""

import psycopg
import pytest

from regress.jobs import GATE, finish, load_compounds, open_gate, session_as, state_of, worker_at_gate
from regress.workload import SMALL
from scripts.session import Session

SCORE = "ged_score($$SELECT id, g, 'CCO'::graph FROM compounds WHERE id <= {}$$, 't', if_exists => '{}')"
EXPECTED = "SELECT id, g <-> 'CCO' FROM compounds WHERE id <= {}"


@pytest.fixture(scope="module", autouse=True)
def compounds(cluster):
    load_compounds(Session(cluster), "compounds", SMALL * 4)


@pytest.fixture(autouse=True)
def no_target(db):
    yield
    db.rows("DROP TABLE IF EXISTS t CASCADE")


def rows_of(db, query="SELECT id, distance FROM t"):
    return sorted(db.rows(query), key=str)


@pytest.mark.parametrize("mode, copies", [("append", 2), ("replace", 1)])
def test_twice_from_no_table(db, mode, copies):
    for _ in range(2):
        job = finish(db, SCORE.format(10**6, mode))
    assert rows_of(db) == sorted(db.rows(EXPECTED.format(10**6)) * copies, key=str)
    assert db.value("SELECT rows_written FROM ged_jobs WHERE id = %s", job) == db.value("SELECT count(*) FROM compounds")
    assert db.value("SELECT count(*) FROM ged_job_input WHERE job = %s", job) == 0


def test_a_join_keeps_the_table_with_its_columns_and_views(db):
    db.rows("""CREATE TABLE t (found date DEFAULT current_date, distance real, right_id bigint, left_id bigint);
               CREATE VIEW shown AS TABLE t; INSERT INTO t VALUES (NULL, 0, 0, 0)""")
    finish(db, "ged_join($$SELECT 1, 'CCO'::graph$$, $$SELECT 2, 'CCN'::graph$$, 't', k => 1, if_exists => 'replace')")
    assert db.rows("SELECT found IS NOT NULL, distance, right_id, left_id FROM shown") == [(True, 1, 2, 1)]
    finish(db, "ged_join($$SELECT 1, NULL::graph$$, $$SELECT 2, 'CCN'::graph$$, 't', k => 1, if_exists => 'replace')")
    assert db.rows("TABLE shown") == []


@pytest.mark.parametrize("ending", ["finishes", "is cancelled", "is terminated"])
def test_readers_see_the_old_rows_until_it_is_done(db, ending):
    finish(db, SCORE.format(5, "error"))
    old = rows_of(db)
    db.rows(f"""SELECT pg_advisory_lock({GATE});
        CREATE OR REPLACE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          IF NEW.id = 3000 THEN PERFORM pg_advisory_xact_lock_shared({GATE}); END IF; RETURN NEW; END $$;
        CREATE TRIGGER gate BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION gate()""")
    job = db.value("SELECT " + SCORE.format(4000, "replace"))
    worker = worker_at_gate(db)
    assert rows_of(db) == old
    if ending != "finishes":
        db.rows(f"SELECT ged_cancel({job})" if ending == "is cancelled" else f"SELECT pg_terminate_backend({worker}, 60000)")
        assert state_of(db, job) in ("cancelled", "interrupted") and rows_of(db) == old
        db.rows("SELECT ged_resume(%s)", job)
    open_gate(db)
    db.rows("CALL ged_wait(%s)", job)
    assert rows_of(db) == rows_of(db, EXPECTED.format(4000))


@pytest.mark.parametrize("mode", ["append", "replace"])
def test_a_failed_job_leaves_the_table_as_it_was(db, mode):
    db.rows("CREATE TABLE t (id int CONSTRAINT low CHECK (id < 3000), distance float8); INSERT INTO t VALUES (0, 0)")
    job = db.value("SELECT " + SCORE.format(4000, mode))
    with pytest.raises(psycopg.errors.CheckViolation):
        db.rows("CALL ged_wait(%s)", job)
    assert rows_of(db) == [(0, 0)]
    db.rows("ALTER TABLE t DROP CONSTRAINT low; SELECT ged_resume(%s)", job)
    db.rows("CALL ged_wait(%s)", job)
    assert db.value("SELECT count(*) FROM t") == 4000 + (mode == "append")


def test_two_jobs_that_replace_one_table(db):
    for job in [db.value("SELECT " + SCORE.format(3000, "replace")) for _ in range(4)]:
        db.rows("CALL ged_wait(%s)", job)
    assert rows_of(db) == rows_of(db, EXPECTED.format(3000))


@pytest.mark.parametrize("table, mode, code", [
    ("TABLE t (id int, distance float8)", "error", "42P07"),
    ("TABLE t (id int, distance float8)", "overwrite", "22023"),
    ("TABLE t (id int)", "append", "42703"),
    ("TABLE t (id date, distance float8)", "replace", "42804"),
    ("TEMP TABLE t (id int, distance float8)", "append", "42P16"),
    ("VIEW t AS SELECT 1 AS id, 1.0 AS distance", "replace", "42809"),
    ("TABLE t (id int, distance float8); CREATE PUBLICATION p FOR TABLE t", "replace", "55000"),
])
def test_unfit_targets_are_refused_at_once(db, table, mode, code):
    db.rows(f"BEGIN; CREATE {table}")
    with pytest.raises(psycopg.Error) as raised:
        db.rows("SELECT " + SCORE.format(5, mode))
    db.rows("ROLLBACK")
    assert raised.value.sqlstate == code


def test_replacing_needs_the_privilege_to_delete(cluster, db):
    db.rows("""CREATE ROLE clerk; GRANT EXECUTE ON FUNCTION ged_score TO clerk; GRANT SELECT ON compounds TO clerk;
               CREATE TABLE t (id int, distance float8); GRANT INSERT ON t TO clerk""")
    clerk = session_as(cluster, "clerk")
    finish(clerk, SCORE.format(5, "append"))
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        finish(clerk, SCORE.format(1, "replace"))
    db.rows("GRANT DELETE ON t TO clerk")
    db.rows("BEGIN; SET LOCAL SESSION AUTHORIZATION clerk")
    job = db.value("SELECT " + SCORE.format(1, "replace"))
    db.rows("RESET SESSION AUTHORIZATION; REVOKE DELETE ON t FROM clerk; COMMIT")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        db.rows("CALL ged_wait(%s)", job)
    assert db.value("SELECT count(*) FROM t") == 5
