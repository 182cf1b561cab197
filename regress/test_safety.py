"""Long calls can be stopped, and the session goes on."""

import threading
from pathlib import Path

import psycopg
import pytest

from regress.workload import TANGLE, children_of, wait_until
from scripts.reference import random_graph
from scripts.session import Session

# Each would run far longer than its timeout. The benchmarks measure how soon they stop.
ENDLESS = [
    "SELECT ged_exact(a, b) FROM hard WHERE name = 'dense'",
    "SELECT ged_exact(a, b) FROM hard WHERE name = 'sparse'",
    "SELECT ged_exact(a, b) FROM hard WHERE name = 'large'",
    "SELECT ged_exact(a, b, '{\"edge_del\": 0.1234567}') FROM hard WHERE name = 'sparse'",
    "SELECT ged_within(a, b, 150) FROM hard WHERE name = 'dense'",
    "SELECT * FROM hard, ged_path(a, b, effort => 1000000) WHERE name = 'large'",
    "SET LOCAL enable_seqscan = off; SELECT FROM hard WHERE ged_within(a, (SELECT b FROM hard WHERE name = 'dense'), 150)",
    "SELECT graph_contains(a, b, 150) FROM hard WHERE name = 'dense'",
    "SELECT graph_match(a, b, 3000) FROM hard WHERE name = 'large'",
    "SET LOCAL enable_seqscan = off; SELECT FROM hard WHERE graph_contains(a, (SELECT b FROM hard WHERE name = 'dense'), 150)",
    "SELECT count(try_graph(repeat('C1CC1', 1300 - i % 2))) FROM generate_series(1, 1000000) i",
    f"SELECT try_graph('{TANGLE}')",
]


@pytest.fixture(scope="module", autouse=True)
def hard_pairs(cluster):
    db = Session(cluster)
    db.rows("CREATE TABLE hard (name text, a graph, b graph); CREATE INDEX ON hard USING ged (a)")
    shapes = {"dense": (60, 800), "sparse": (150, 220), "large": (4096, 6000)}
    db.copy("hard", [(name, random_graph(*shape, 1), random_graph(*shape, 2)) for name, shape in shapes.items()])


@pytest.mark.parametrize("statement", ENDLESS)
def test_statement_timeout(db, statement):
    db.rows("SET statement_timeout = 300")
    with pytest.raises(psycopg.errors.QueryCanceled, match="statement timeout"):
        db.rows(statement)
    db.rows("RESET statement_timeout")
    assert db.value("SELECT 'c1ccccc1CCCCCO'::graph <-> 'c1ccccc1CCCCCN'") == 1
    wait_until(lambda: all(Path(f"/proc/{child}/stat").read_text().split()[2] == "S" for child in children_of(db)))


@pytest.mark.parametrize("function, message", [("pg_cancel_backend", "user request"), ("pg_terminate_backend", None)])
def test_cancel_and_terminate(cluster, db, function, message):
    other = Session(cluster)
    backend = db.value("SELECT pg_backend_pid()")

    def stop():
        running = "SELECT now() - query_start > '0.1 s' AND state = 'active' FROM pg_stat_activity WHERE pid = %s"
        wait_until(lambda: other.value(running, backend))
        other.rows(f"SELECT {function}(%s)", backend)

    stopper = threading.Thread(target=stop)
    stopper.start()
    with pytest.raises(psycopg.OperationalError, match=message):
        db.rows(ENDLESS[0])
    stopper.join()
    assert other.value("SELECT 'CO'::graph <-> 'CN'") == 1


def test_parallel_scan(db):
    db.rows("CREATE TABLE chains AS SELECT i, repeat('C', 1 + i % 30)::graph AS g FROM generate_series(1, 3000) i")
    db.rows("SET parallel_setup_cost = 0; SET min_parallel_table_scan_size = 0; SET parallel_leader_participation = off")
    query = "SELECT sum(g <-> 'C') + count(try_graph(repeat('N', i % 3))) FROM chains"
    assert "Workers Launched: 2" in str(db.rows("EXPLAIN ANALYZE " + query))
    assert db.value(query) == sum(2 * (i % 30) for i in range(1, 3001)) + 2000


def test_failed_statements_leak_no_memory(db):
    def fail_repeatedly():
        for _ in range(200):
            with pytest.raises(psycopg.errors.InvalidParameterValue):
                db.rows("SELECT ged_mapping_cost(a, b, '{}') FROM hard WHERE name = 'large'")
        status = Path(f"/proc/{db.value('SELECT pg_backend_pid()')}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0])

    # Each statement decodes about 500 kB of graphs.
    assert -fail_repeatedly() + fail_repeatedly() < 10_000
