"""Values cross the binary protocol, encodings and dumps unchanged."""

import struct
import subprocess

import psycopg
import pytest

from scripts.cluster import pg_config
from scripts.session import Session

ETHANOL = b"\1\0\3\2\2\1C\1O\1\x011\x0c\x03"


def receive(db, value):
    stream = b"PGCOPY\n\xff\r\n\0" + bytes(8) + struct.pack(">hi", 1, len(value)) + value + b"\xff\xff"
    db.rows("CREATE TEMP TABLE received (g graph)")
    db.copy_in("COPY received FROM STDIN BINARY", stream)
    return db.value("SELECT g::text FROM received")


def test_binary_form(db):
    assert bytes(db.value("SELECT graph_send('CCO')")) == ETHANOL
    assert receive(db, ETHANOL) == db.value("SELECT 'CCO'::graph::text")


@pytest.mark.parametrize(
    "value, cause",
    [
        (b"", "cut short"),
        (b"\4" + ETHANOL[1:], "version"),
        (b"\3" + ETHANOL[1:], "flags"),
        (b"\2" + ETHANOL[1:], "flags"),
        (b"\1\1" + ETHANOL[2:], "flags"),
        (ETHANOL + b"\0", "length"),
        (ETHANOL[:-2] + b"\x04\x03", "out of range"),
        (ETHANOL.replace(b"C", b"P"), "normal form"),
        (ETHANOL.replace(b"O", b"\xff"), "UTF-8"),
        (ETHANOL.replace(b"C", b"\0"), "NUL"),
    ],
)
def test_bad_binary_is_refused(db, value, cause):
    with pytest.raises(psycopg.errors.InvalidBinaryRepresentation, match=cause):
        receive(db, value)


def test_soft_input_errors(db):
    if db.connection.info.server_version < 160000:
        pytest.skip("pg_input_is_valid needs PostgreSQL 16")
    assert db.rows("SELECT pg_input_is_valid('CCO', 'graph'), pg_input_is_valid('C1', 'graph')") == [(True, False)]
    assert db.value("SELECT sql_error_code FROM pg_input_error_info('{\"nodes\": 1}', 'graph')") == "22P02"


def test_dump_from_latin1_restores_in_utf8(cluster, db):
    db.rows("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
    db.rows("CREATE DATABASE restored")
    latin = Session(cluster, "latin")
    latin.rows("CREATE SCHEMA chem; CREATE EXTENSION pg_ged SCHEMA chem; CREATE TABLE t (g chem.graph)")
    latin.rows("INSERT INTO t VALUES (%s), ('CCO'); CREATE INDEX ON t USING ged (g)", r'{"nodes": ["é", "\u4e2d"]}')
    costs = '{"node_labels": {"é": {"del": 7}}}'
    assert latin.value("SELECT chem.ged_exact(%s, '{\"nodes\": []}', %s)", '{"nodes": ["é"]}', costs) == 7

    programs = pg_config("--bindir")
    dump = subprocess.check_output([programs / "pg_dump", "latin"], env=cluster.environment)
    restore = [programs / "psql", "-Xq", "-vON_ERROR_STOP=1", "restored"]
    subprocess.run(restore, input=dump, env=cluster.environment, check=True, capture_output=True)
    restored = Session(cluster, "restored")
    assert restored.column("SELECT label FROM t, chem.graph_nodes(g)") == ["é", "中", "C", "C", "O"]
    restored.rows("SET enable_seqscan = off")
    query = "SELECT count(*) FROM t WHERE chem.ged_within(g, 'CCN', 1)"
    assert "t_g_idx" in str(restored.rows("EXPLAIN " + query))
    assert restored.value(query) == 1


def test_smiles_without_the_chemistry_module(cluster, db):
    module = cluster.installation.path_of("--pkglibdir") / "pg_ged_chemistry.so"
    hidden = module.rename(module.with_suffix(".hidden"))
    try:
        assert db.value("SELECT graph_node_count('{\"nodes\": [\"C\"]}')") == 1
        with pytest.raises(psycopg.errors.FeatureNotSupported, match="without RDKit"):
            db.rows("SELECT try_graph('CCO')")
    finally:
        hidden.rename(module)


def test_copy_skips_bad_rows(db):
    if db.connection.info.server_version < 170000:
        pytest.skip("COPY's ON_ERROR needs PostgreSQL 17")
    db.rows("CREATE TEMP TABLE loaded (g graph)")
    rows = ["CCO", "C1", "I am bad", '{"nodes": 1}', "C" * 5000, '{"nodes": ["C"]}']
    db.copy_in("COPY loaded FROM STDIN (ON_ERROR ignore)", "\n".join(rows))
    assert db.column("SELECT graph_node_count(g) FROM loaded") == [3, 1]
