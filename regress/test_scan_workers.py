"""An index scan gives the same rows in the same order with parallel workers, whatever happens to them."""

import os
import random
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest

from regress.jobs import ONE_PAIR, finish
from regress.workload import SMILES, check_index, wait_until
from scripts.reference import random_graph
from scripts.session import Session

FAR = "CCCc1nn(C)c2c(=O)[nH]c(-c3cc(S(=O)(=O)N4CCN(C)CC4)ccc3OCC)nc12"
NEAREST = f"SELECT id, g <-> '{FAR}' AS d FROM library ORDER BY d LIMIT 300"
QUERIES = [
    NEAREST,
    f"""SELECT id FROM library WHERE mod(id, 3) > 0 AND g @> 'c1ccccc1'
        ORDER BY g <-> ged_query('{FAR}', '{{"node_labels": {{"é": {{"del": 2}}}}, "edge_sub": 0.3}}', true) LIMIT 100""",
    f"""SELECT id FROM library WHERE ged_within(g, '{FAR}', 24, '{{"node_del": 0.5}}')""",
    "SELECT id FROM library WHERE graph_contains(g, 'c1ccc2ncccc2c1CCN', 5)",
    f"""SELECT n.id FROM (VALUES ('{FAR}'::graph), (NULL), ('{FAR[2:]}')) v (g),
        LATERAL (SELECT id FROM library ORDER BY g <-> v.g LIMIT 50) n""",
]


@pytest.fixture(scope="module", autouse=True)
def library(cluster):
    db = Session(cluster)
    db.rows("CREATE TABLE library AS SELECT id, try_graph(s) AS g FROM unnest(%s::text[]) WITH ORDINALITY t (s, id)", SMILES)
    db.rows("CREATE INDEX ON library USING ged (g); ANALYZE library")
    db.rows("CREATE TABLE hard AS SELECT %s::graph AS g FROM generate_series(1, 400)", str(random_graph(40, 150, 1)))
    db.rows("INSERT INTO hard SELECT %s::graph FROM generate_series(1, 2)", str(random_graph(40, 150, 2, 10**6, 255)))
    db.rows("CREATE INDEX ON hard USING ged (g)")
    db.rows("ALTER DATABASE postgres SET enable_seqscan = off; ALTER DATABASE postgres SET jit = off")


def workers_of(db):
    listed = subprocess.run(["pgrep", "-f", f"pg_ged scan worker for PID {db.connection.info.backend_pid}"], capture_output=True)
    return [int(pid) for pid in listed.stdout.split()]


def workers_started(db):
    return db.value("SELECT coalesce(sum(examined), 0) FROM ged_last_search() WHERE stage = 'parallel workers'")


def alone(db, query):
    db.rows("SET max_parallel_workers_per_gather = 0")
    rows = db.rows(query)
    assert workers_started(db) == 0
    db.rows("RESET max_parallel_workers_per_gather")
    return rows


@pytest.mark.parametrize("query", QUERIES, ids=["nearest", "filtered", "within", "contains", "lateral"])
def test_same_rows_in_the_same_order(db, query):
    expected = alone(db, query)
    assert db.rows(query) == expected != []
    assert workers_started(db) > 0
    wait_until(lambda: not workers_of(db))


def test_equal_to_a_sequential_scan(db):
    db.rows("SET enable_indexscan = off; SET enable_bitmapscan = off")
    scanned = db.column(f"SELECT (g <-> '{FAR}') + 0 FROM library ORDER BY 1 LIMIT 300")
    db.rows("RESET enable_indexscan")
    assert [distance for _, distance in db.rows(NEAREST)] == scanned


def test_graphs_too_large_for_a_batch(db):
    probe = str(random_graph(40, 150, 2, 10**6, 255))
    assert db.value("SELECT count(*) FROM hard WHERE ged_within(g, %s, 1)", probe) == 2
    assert db.column("SELECT g <-> %s FROM hard ORDER BY 1 LIMIT 2", probe) == [0, 0]


def test_workers_that_are_terminated(db):
    expected, done, ended = alone(db, NEAREST), threading.Event(), []

    def terminate_workers():
        while not done.is_set():
            for pid in workers_of(db):
                try:
                    os.kill(pid, signal.SIGTERM)
                    ended.append(pid)
                except ProcessLookupError:
                    pass

    killer = threading.Thread(target=terminate_workers)
    killer.start()
    try:
        while len(ended) < 5:
            assert db.rows(NEAREST) == expected
    finally:
        done.set()
        killer.join()


def test_a_timeout_ends_workers_in_endless_searches(db):
    endless = f"SELECT count(*) FROM hard WHERE ged_within(g, '{random_graph(40, 150, 3)}', 100)"
    db.rows("SET statement_timeout = 500")
    with pytest.raises(psycopg.errors.QueryCanceled):
        db.rows(endless)
    db.rows("RESET statement_timeout")
    wait_until(lambda: not workers_of(db), 5)
    assert len(db.rows(NEAREST)) == 300


def test_an_idle_cursor_lets_its_workers_go_and_continues(db):
    expected = alone(db, NEAREST)
    db.rows(f"BEGIN; DECLARE nearest CURSOR FOR {NEAREST}; SAVEPOINT before")
    found = db.rows("FETCH 150 FROM nearest")
    db.rows("ROLLBACK TO before; CREATE TEMP TABLE written AS SELECT 1")
    wait_until(lambda: not workers_of(db))
    assert found + db.rows("FETCH ALL FROM nearest") == expected
    db.rows("COMMIT")
    assert not db.notices


def test_busy_scans_leave_slots_to_jobs_and_other_queries(cluster, db):
    endless = f"SELECT count(*) FROM generate_series(1, 1000000) i, LATERAL ({NEAREST} + i) s"
    clients = [Session(cluster) for _ in range(6)]
    with ThreadPoolExecutor(len(clients)) as pool:
        for client in clients:
            pool.submit(client.rows, endless)
        try:
            wait_until(lambda: sum(len(workers_of(client)) for client in clients) >= 4)
            finish(db, f"ged_score({ONE_PAIR}, 'beside_scans')")
            db.rows("RESET ALL; SET enable_seqscan = on; SET min_parallel_table_scan_size = 0; SET parallel_setup_cost = 0")
            assert "Workers Launched: 2" in str(db.rows("EXPLAIN ANALYZE SELECT count(*) FROM library WHERE graph_hash(g) IS NULL"))
            assert sum(len(workers_of(client)) for client in clients) <= 4
        finally:
            for client in clients:
                client.connection.cancel()
    wait_until(lambda: not any(workers_of(client) for client in clients))


@pytest.mark.parametrize("limit", ["LIMIT 50", ""])
def test_partitions_share_one_segment(db, limit):
    db.rows("BEGIN; CREATE TABLE parts (LIKE library) PARTITION BY HASH (id)")
    for part in range(20):
        db.rows(f"CREATE TABLE part{part} PARTITION OF parts FOR VALUES WITH (MODULUS 20, REMAINDER {part})")
    db.rows("INSERT INTO parts TABLE library; CREATE INDEX ON parts USING ged (g); ANALYZE parts")
    segments = Path(f"/proc/{db.connection.info.backend_pid}/maps")
    before = segments.read_text().count("/dev/shm/")
    db.rows(f"DECLARE near CURSOR FOR SELECT g <-> '{FAR}' FROM parts ORDER BY 1 {limit}")
    found = db.column("FETCH 50 FROM near")
    assert segments.read_text().count("/dev/shm/") <= before + 1
    assert found == [distance for _, distance in db.rows(NEAREST)[:50]]
    db.rows("ROLLBACK")


@pytest.mark.parametrize("is_built", [False, True])
def test_size_classes_that_are_divided(db, is_built):
    """So many graphs of each of a few sizes that they fill the subclasses."""
    index = "CREATE INDEX crowded_ged ON crowded USING ged (g);"
    db.rows(f"""CREATE TABLE crowded (id int, g graph); {"" if is_built else index}
                INSERT INTO crowded SELECT id, g FROM generate_series(1, 14), library
                WHERE graph_node_count(g) + graph_edge_count(g) BETWEEN 19 AND 22; {index if is_built else ""}""")
    for seed in range(3):
        check_index(db, "crowded", random.Random(seed))
    for condition in ("g @> 'c1ccncc1'", "graph_contains(g, 'O=C(O)C(N)CO', 1)", "ged_within(g, 'OCC(O)C(O)C(O)CO', 2)"):
        indexed = db.value(f"SELECT count(*) FROM crowded WHERE {condition}")
        pages, skipped = db.rows("SELECT examined, dropped FROM ged_last_search() WHERE stage = 'pages by size'")[0]
        assert 0 < skipped < pages
        assert indexed == db.value(f"SELECT count(*) FILTER (WHERE {condition}) FROM crowded") > 0
    db.rows("DROP TABLE crowded")
