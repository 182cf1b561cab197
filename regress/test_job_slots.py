"""Jobs on a server that has one slot for background workers. Nobody looks at a job, which would start it."""

import threading

import psycopg
import pytest

from regress.jobs import GATE, ONE_PAIR, is_gone, open_gate, start_endless, worker_at_gate
from regress.workload import wait_until
from scripts.session import Session

STAYING = "SELECT pid FROM pg_stat_activity WHERE query = 'pg_ged waits for a worker slot'"


@pytest.fixture(scope="module", autouse=True)
def one_slot(cluster):
    db = Session(cluster)
    db.rows("ALTER SYSTEM SET max_worker_processes = 1")
    db.rows("ALTER SYSTEM SET max_logical_replication_workers = 0")
    db.rows("CREATE DATABASE other")
    Session(cluster, "other").rows("""CREATE SCHEMA "odd @ name"; CREATE EXTENSION pg_ged SCHEMA "odd @ name";
                                      ALTER DATABASE other SET search_path = public, "odd @ name" """)
    cluster.stop("fast")
    cluster.start()


@pytest.fixture(autouse=True)
def no_targets(cluster):
    yield
    for database in "postgres", "other":
        Session(cluster, database).rows("SELECT ged_drop_job(id) FROM ged_job_queue; DROP TABLE IF EXISTS t, u, v")


def submit(cluster, target, database="postgres"):
    submitter = Session(cluster, database)
    submitter.rows(f"SELECT pg_advisory_lock_shared(1), ged_score({ONE_PAIR}, %s)", target)
    return submitter


@pytest.mark.parametrize("database", ["postgres", "other"])
@pytest.mark.parametrize("session", ["idles", "fails", "ends"])
def test_a_job_starts_when_another_ends(cluster, db, database, session):
    endless = start_endless(db)
    submitter, reader = submit(cluster, "u", database), Session(cluster, database)
    if session == "fails":
        with pytest.raises(psycopg.errors.DivisionByZero):
            submitter.rows("SELECT 1 / 0")
    if session == "ends":
        submitter.connection.close()
        wait_until(lambda: db.rows(STAYING))
    assert not reader.rows("TABLE u")
    db.rows("SELECT ged_cancel(%s)", endless)
    wait_until(lambda: reader.rows("TABLE u") and not db.rows(STAYING))


def test_jobs_start_when_a_parallel_query_ends(cluster, db):
    db.rows(f"""SELECT pg_advisory_lock({GATE}); CREATE FUNCTION held() RETURNS void LANGUAGE plpgsql PARALLEL SAFE
                AS 'BEGIN PERFORM pg_advisory_xact_lock_shared({GATE}); END'""")
    wait_until(lambda: not db.rows("SELECT FROM pg_stat_activity WHERE backend_type = 'pg_ged worker'"))
    searcher = Session(cluster)
    searcher.rows("SELECT set_config(name, 'on', false) FROM pg_settings WHERE name ~ 'force_parallel|debug_parallel'")
    query = threading.Thread(target=searcher.rows, args=["SELECT held()"])
    query.start()
    assert worker_at_gate(db) != searcher.connection.info.backend_pid
    submitters = [submit(cluster, target) for target in "tuv"]
    processes = [submitter.connection.info.backend_pid for submitter in submitters]
    for submitter in submitters:
        submitter.rows("BEGIN; LOCK t")
        submitter.connection.close()

    # One process stays for the three, and holds up nobody.
    wait_until(lambda: sum(map(is_gone, processes)) == 2 and db.rows(STAYING))
    assert db.value("SELECT pg_try_advisory_lock(1)") and not db.rows("TABLE t")
    db.rows("CREATE DATABASE brief")
    db.rows("DROP DATABASE brief")
    open_gate(db)
    query.join()
    wait_until(lambda: db.rows("SELECT FROM t, u, v") and all(map(is_gone, processes)))


def test_the_process_that_stays_can_be_terminated(cluster, db):
    start_endless(db)
    submit(cluster, "u", "other").connection.close()
    wait_until(lambda: db.rows(STAYING))
    assert db.value(f"SELECT pg_terminate_backend(({STAYING}), 60000)")
