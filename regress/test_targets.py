"""Jobs that append to a table or replace its rows do so at once or not at all."""

import psycopg
import pytest

from regress.jobs import ENDLESS, GATE, ONE_PAIR, finish, load_compounds, open_gate, session_as, state_of, worker_at_gate
from regress.workload import SMALL, wait_until
from scripts.session import Session

SCORE = "ged_score($$SELECT id, g, 'CCO'::graph FROM compounds WHERE id <= {}$$, 't', if_exists => '{}')"
EXPECTED = "SELECT id, g <-> 'CCO' FROM compounds WHERE id <= {}"


@pytest.fixture(scope="module", autouse=True)
def compounds(cluster):
    load_compounds(Session(cluster), "compounds", SMALL * 4)


@pytest.fixture(autouse=True)
def no_target(db):
    yield
    db.rows("SELECT ged_drop_job(id) FROM ged_jobs; DROP TABLE IF EXISTS t, u CASCADE")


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


@pytest.mark.parametrize("modes", ["replace replace replace replace", "append replace append append", "replace append"])
def test_jobs_that_run_together_take_effect_in_order(db, modes):
    """Each is quicker than the one before."""
    steps = list(zip(modes.split(), [20000, 30, 20, 10]))
    expected = []
    for job, (mode, size) in zip(db.rows("SELECT " + ", ".join(SCORE.format(n, mode) for mode, n in steps))[0], steps):
        db.rows("CALL ged_wait(%s)", job)
        expected = (expected if mode == "append" else []) + db.rows(EXPECTED.format(size))
    assert rows_of(db) == sorted(expected, key=str)


@pytest.mark.parametrize("mode", ["error", "append", "replace"])
def test_replacing_ends_an_earlier_job(db, mode):
    earlier = db.value(f"SELECT ged_score({ENDLESS}, target => 't', threads => 1, if_exists => %s)", mode)
    later = finish(db, SCORE.format(5, "replace"))
    db.rows("SELECT ged_drop_job(%s)", later)
    db.rows("CALL ged_wait(%s)", earlier)
    assert db.notices[-1] == f"job {earlier}: the later job {later} replaced its rows"
    wait_until(lambda: not db.rows("SELECT FROM pg_stat_activity WHERE backend_type = 'pg_ged worker'"))
    assert rows_of(db) == rows_of(db, EXPECTED.format(5)) and not db.rows("SELECT FROM ged_job_input WHERE job = %s", earlier)


@pytest.mark.parametrize("first, second", [("replace", "replace"), ("replace", "append"), ("append", "replace")])
def test_a_stopped_job_cannot_undo_a_later_one(db, first, second):
    earlier = db.value(f"SELECT job FROM {SCORE.format(9, first)} AS job WHERE ged_cancel(job)")
    db.rows("SELECT ged_drop_job(%s)", finish(db, SCORE.format(5, second)))
    with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState, match="a later job"):
        db.rows("SELECT ged_resume(%s)", earlier)
    assert state_of(db, earlier) == "cancelled" and rows_of(db) == rows_of(db, EXPECTED.format(5))


def test_appending_waits_for_a_replacing_job_only_while_that_runs(db):
    earlier = db.value(f"SELECT ged_score({ENDLESS}, target => 't', threads => 1, if_exists => 'replace')")
    later = db.value("SELECT " + SCORE.format(5, "append"))
    wait_until(lambda: db.value("SELECT rows_written FROM ged_jobs WHERE id = %s", later) == 5)
    assert not rows_of(db)
    db.rows("SELECT pg_terminate_backend(worker_pid) FROM ged_job_queue WHERE id = %s", earlier)
    db.rows("CALL ged_wait(%s)", later)
    with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState, match="appended to its target first"):
        db.rows("CALL ged_wait(%s)", earlier)
    assert rows_of(db) == rows_of(db, EXPECTED.format(5))


@pytest.mark.parametrize("ids, columns", [
    ("(1.0), (2.5), (NULL)", "id bigint, distance int"),
    ("(true), (false)", "id text, distance numeric"),
    ("('a'::char(3))", "id text, distance text"),
    ("('2020-01-01 23:00 UTC'::timestamptz)", "id date, distance real"),
    (r"""(E'a\tb\n\\N\r'), (E'\\N'), (''), (NULL), ('é{",}' COLLATE "C")""", "id varchar(9), distance float8"),
    ("('{1.5,2}'::numeric[])", "id int[], distance float8"),
])
def test_values_are_cast_as_by_insert(db, ids, columns):
    query = f"SELECT id, 'CC'::graph AS a, 'CO'::graph AS b FROM (VALUES {ids}) AS v (id)"
    db.rows(f"""SET TimeZone = 'Asia/Tokyo'; CREATE TABLE t ({columns}); CREATE TABLE u (LIKE t);
                INSERT INTO u SELECT id, ged_approx(a, b, costs => '{{"node_sub": 0.75}}') FROM ({query}) AS q""")
    finish(db, """ged_score(%s, 't', costs => '{"node_sub": 0.75}', if_exists => 'append')""", query)
    assert rows_of(db) == rows_of(db, "TABLE u") != []


def test_deferred_constraints_are_checked_when_all_rows_are_in(db):
    db.rows("""CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (1), (2), (3);
               CREATE TABLE t (id int PRIMARY KEY REFERENCES u INITIALLY DEFERRED, distance float8)""")
    finish(db, SCORE.format(3, "append"))
    db.rows("ALTER TABLE u ADD FOREIGN KEY (id) REFERENCES t INITIALLY DEFERRED")
    finish(db, SCORE.format(3, "replace"))
    for size in 2, 4:
        with pytest.raises(psycopg.errors.ForeignKeyViolation):
            finish(db, SCORE.format(size, "replace"))
    assert rows_of(db) == rows_of(db, EXPECTED.format(3))


@pytest.mark.parametrize("mode", ["error", "append"])
@pytest.mark.parametrize("trigger", ["TRIGGER {}", "CONSTRAINT TRIGGER {} INITIALLY DEFERRED"])
def test_triggers_have_the_submitters_settings(db, mode, trigger):
    db.rows("""BEGIN; CREATE SCHEMA app; SET search_path = public, app; SET app.tenant = 'é'; CREATE TABLE app.log (tenant text);
        CREATE FUNCTION app.log() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          CREATE TEMP TABLE scratch ON COMMIT DROP AS SELECT current_setting('app.tenant');
          INSERT INTO log TABLE scratch; RETURN NULL; END $$""")
    job = db.value("SELECT " + SCORE.format(1, mode))
    db.rows(f"CREATE {trigger.format('log AFTER INSERT ON t')} FOR EACH ROW EXECUTE FUNCTION app.log(); COMMIT")
    db.rows("CALL ged_wait(%s)", job)
    assert db.column("TABLE log") == ["é"]
    db.rows("DROP SCHEMA app CASCADE")


def test_appending_through_a_view_with_column_privileges_and_row_security(cluster, db):
    db.rows("""CREATE ROLE tenant; GRANT EXECUTE ON FUNCTION ged_score TO tenant; GRANT SELECT ON compounds TO tenant;
        CREATE TABLE u (id int, distance float8, note text); ALTER TABLE u ENABLE ROW LEVEL SECURITY;
        CREATE POLICY low ON u USING (id < 3); CREATE VIEW t WITH (security_invoker) AS TABLE u;
        GRANT INSERT (id, distance), DELETE ON t, u TO tenant""")
    tenant = session_as(cluster, "tenant")
    finish(tenant, SCORE.format(2, "append"))
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="row-level security"):
        finish(tenant, SCORE.format(3, "append"))
    with pytest.raises(psycopg.errors.FeatureNotSupported, match="only append"):
        tenant.rows(f"SELECT ged_score({ONE_PAIR}, 'u', if_exists => 'replace')")
    assert rows_of(db) == rows_of(db, EXPECTED.format(2))
    db.rows("DROP VIEW t")


def test_a_job_outlasts_the_limits_on_time(db):
    limits = db.column("SELECT name FROM pg_settings WHERE name ~ '^(transaction|statement|lock)_timeout'")
    db.rows("CREATE TABLE t (id int, distance float8, slow text DEFAULT pg_sleep(0.3)::text)")
    for limit in limits:
        db.rows(f"ALTER DATABASE postgres SET {limit} = 100")
    try:
        wait_until(lambda: not db.rows("SELECT FROM pg_stat_activity WHERE backend_type = 'pg_ged worker'"))
        finish(db, SCORE.format(1, "append"))
    finally:
        db.rows("ALTER DATABASE postgres RESET ALL")
    assert len(rows_of(db)) == 1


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
