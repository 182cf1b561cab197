"""Space, memory, progress and the format version of the index."""

import random
import threading

import psycopg
import pytest

from regress.workload import SMALL, check_index, create_table, insert, wait_until
from scripts.session import Session


def test_vacuum_frees_space_for_graphs_of_any_size(db):
    create_table(db, "churned")
    rng = random.Random(1)
    insert(db, "churned", rng, 5000)
    size = db.value("SELECT pg_relation_size('churned_ged')")
    for _ in range(4):
        db.rows("DELETE FROM churned WHERE id % 2 = 0")
        db.rows("VACUUM churned")
        db.rows("INSERT INTO churned SELECT id - 1, g FROM churned")
    assert db.value("SELECT pg_relation_size('churned_ged')") < 1.3 * size
    check_index(db, "churned", rng)

    size = db.value("SELECT pg_relation_size('churned_ged')")
    db.rows("DELETE FROM churned")
    db.rows("VACUUM churned")
    db.rows("INSERT INTO churned SELECT i, repeat('C', 60)::graph FROM generate_series(1, 5000) i")
    assert db.value("SELECT pg_relation_size('churned_ged')") == size


def test_truncation_in_the_creating_transaction(db):
    db.rows("BEGIN")
    create_table(db, "emptied")
    db.rows("TRUNCATE emptied")
    insert(db, "emptied", random.Random(2), 100)
    db.rows("COMMIT")
    check_index(db, "emptied", random.Random(2))


def test_scan_with_too_little_memory_for_its_marks(db):
    db.rows("CREATE TABLE many AS SELECT id, g FROM unnest(%s::graph[]) g, generate_series(1, 400) id", SMALL[:60])
    db.rows("CREATE INDEX many_ged ON many USING ged (g)")
    db.rows("SET work_mem = '64kB'; SET hash_mem_multiplier = 1")
    check_index(db, "many", random.Random(3))


def test_open_cursor_outlives_vacuum_and_reuse(cluster, db):
    create_table(db, "reused")
    db.rows("DELETE FROM reused WHERE id > 100")
    reader = Session(cluster)
    query = "SELECT g <-> 'CCO' AS d, ctid FROM reused ORDER BY d"
    expected = reader.rows(query)
    reader.rows(f"BEGIN; SET LOCAL enable_seqscan = off; DECLARE nearest CURSOR FOR {query}")
    found = reader.rows("FETCH 10 FROM nearest")
    db.rows("VACUUM reused")
    insert(db, "reused", random.Random(4), 2000)
    found += reader.rows("FETCH ALL FROM nearest")
    reader.connection.close()
    assert [distance for distance, _ in found] == [distance for distance, _ in expected]
    assert set(found) == set(expected)


def test_build_reports_progress(cluster, db):
    # The indexed expression waits for a lock at one row, which holds the build there.
    db.rows(
        """CREATE FUNCTION gate(id int) RETURNS graph IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
             IF id = 51 THEN PERFORM pg_advisory_xact_lock(1); END IF;
             RETURN 'CCO';
           END $$;
           CREATE TABLE gated AS SELECT generate_series(1, 100) AS id; ANALYZE gated; SELECT pg_advisory_lock(1)"""
    )
    builder = threading.Thread(target=Session(cluster).rows, args=("CREATE INDEX ON gated USING ged (gate(id))",))
    builder.start()
    progress = "SELECT phase, tuples_done, tuples_total FROM pg_stat_progress_create_index"
    wait_until(lambda: db.rows(progress) == [("building index: adding rows", 50, 100)])
    db.rows("SELECT pg_advisory_unlock(1)")
    builder.join()
    assert db.value("SELECT reltuples FROM pg_class WHERE relname = 'gated_gate_idx'") == 100


def test_unknown_format_version_is_refused_until_reindexed(cluster):
    db = Session(cluster)
    create_table(db, "future")
    db.rows("ALTER SYSTEM SET ignore_checksum_failure = on")
    path = cluster.data / db.value("SELECT pg_relation_filepath('future_ged')")
    db.rows("CHECKPOINT")
    cluster.stop()
    with path.open("r+b") as file:
        file.seek(28)  # past the page header and the magic number
        file.write(b"\x63\0\0\0")
    cluster.start()

    db = Session(cluster)
    with pytest.raises(psycopg.errors.FeatureNotSupported, match="format version 99"):
        db.rows("SELECT FROM future ORDER BY g <-> 'C' LIMIT 1")
    db.rows("REINDEX INDEX future_ged")
    check_index(db, "future", random.Random(5))
