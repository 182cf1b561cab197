"""What is stored survives an update of the extension, a dump and restore, and pg_upgrade."""

import os
import subprocess

import pytest

from regress.jobs import ONE_PAIR, finish, load_compounds, state_of
from scripts.cluster import BUILD, PG_CONFIG, temporary_installation
from scripts.session import Session

# `./run test VERSION` upgrades from 15.
OLD_CONFIG = os.environ.get("PG_GED_OLD_CONFIG", PG_CONFIG)
OLD_BUILD = os.environ.get("PG_GED_OLD_BUILD", BUILD)

SEARCHES = [
    "SELECT g <-> 'CC(=O)Oc1ccccc1' AS d FROM compounds ORDER BY d LIMIT 20",
    "SELECT array_agg(id ORDER BY id) FROM compounds WHERE ged_within(g, 'CCOC(C)=O', 4)",
]


def fill(db):
    load_compounds(db, "compounds")
    db.rows("CREATE INDEX compounds_ged ON compounds USING ged (g); CREATE INDEX ON compounds (g)")


def contents(db):
    db.rows("SET enable_seqscan = off; SET jit = off")
    assert all("compounds_ged" in str(db.rows("EXPLAIN " + search)) for search in SEARCHES)
    return [db.rows(query) for query in [*SEARCHES, "SELECT id, g::text FROM compounds ORDER BY id"]]


def add_model(db):
    db.rows("SELECT ged_import_model(name, ged_export_model('molecules')) FROM unnest('{mine,ours}'::text[]) AS name")
    db.rows("SELECT ged_share_model('ours')")


def models(db):
    return db.rows("SELECT name, owner, shared, checksum, ged_predict('CCO', 'c1ccccc1', name) FROM ged_models "
                   "WHERE kind = 'mata' ORDER BY name")


def new_database(cluster, db, name):
    db.rows(f"CREATE DATABASE {name}")
    return Session(cluster, name)


def test_update_from_the_first_release(cluster, db):
    old = new_database(cluster, db, "old")
    old.rows("CREATE EXTENSION pg_ged VERSION '0.1.0'")
    fill(old)
    old.rows("CREATE VIEW near AS SELECT id FROM compounds WHERE ged_approx(g, 'CCO', '{\"node_sub\": 2}') < 9")
    before = contents(old), old.rows("TABLE near")
    old.rows("ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC; ALTER EXTENSION pg_ged UPDATE")
    assert (contents(old), old.rows("TABLE near")) == before
    finish(old, "ged_score('SELECT id, g, g FROM compounds LIMIT 3', 'scores')")
    assert old.column("SELECT distance FROM scores") == [0, 0, 0]
    assert not old.rows("""SELECT relname FROM pg_class WHERE relname LIKE 'ged\\_%' AND relkind IN ('r', 'v')
                           AND has_table_privilege('public', oid, 'INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER')""")


def test_calls_of_jobs_and_their_grants_survive_an_update(cluster, db):
    old = new_database(cluster, db, "old_jobs")
    old.rows(f"""CREATE EXTENSION pg_ged VERSION '0.2.0'; CREATE ROLE chemist; GRANT CREATE ON SCHEMA public TO chemist;
                 GRANT EXECUTE ON FUNCTION ged_join, ged_score TO chemist; SET ROLE chemist;
                 CREATE FUNCTION bound(target text) RETURNS bigint RETURN ged_score({ONE_PAIR}, target)""")
    finish(old, "bound('before')")
    old.rows("RESET ROLE; ALTER EXTENSION pg_ged UPDATE; SET ROLE chemist")
    finish(old, "bound('after')")
    finish(old, f"ged_score({ONE_PAIR}, 'positional', 'approx', '{{}}', NULL, 'cpu', 1, 1, 'auto', 6, 20, 95)")
    finish(old, "ged_join($$VALUES (1, 'CC'::graph), (2, 'CO')$$, NULL, 'joined', max_distance => 1)")
    for target in "before", "after", "positional", "joined":
        assert old.column(f"SELECT distance FROM {target}") == [1]
    old.rows("RESET ROLE; DROP OWNED BY chemist; DROP ROLE chemist")
    assert old.column("SELECT cardinality(proacl) FROM pg_proc WHERE proname ~ '^ged_(join|score)'") == [1, 1, 1]


def test_hash_indexes_and_partitions_survive_the_new_graph_hash(cluster, db):
    old = new_database(cluster, db, "hashed")
    old.rows("CREATE EXTENSION pg_ged VERSION '0.2.0'")
    load_compounds(old, "compounds")
    old.rows("""CREATE TABLE parts (g graph) PARTITION BY HASH (g);
                CREATE TABLE even PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 0);
                CREATE TABLE odd PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 1);
                CREATE INDEX ON parts USING hash (g); INSERT INTO parts SELECT DISTINCT g FROM compounds;
                CREATE VIEW hashes AS SELECT graph_hash(g) FROM compounds ORDER BY id; SET enable_seqscan = off""")
    found = "SELECT bool_and((SELECT count(*) FROM parts p WHERE p.g = c.g) = 1) FROM compounds c"
    hashes = old.column("TABLE hashes")
    # The old catalog has fewer columns and options.
    assert old.rows("""SELECT * FROM graph_nodes(graph_from_arrays('{C}', '{7}', '{7}', node_ids => '{7}'))""") == [(0, "C")]
    old.rows("ALTER EXTENSION pg_ged UPDATE")
    assert old.value(found) and old.column("TABLE hashes") == hashes
    assert old.value("SELECT pg_typeof(graph_hash('C'))") == "uuid"


@pytest.mark.parametrize("jobs", [1, 3])
def test_dump_and_restore(cluster, db, tmp_path, jobs):
    source, copy = new_database(cluster, db, f"source{jobs}"), new_database(cluster, db, f"copy{jobs}")
    source.rows("CREATE EXTENSION pg_ged")
    fill(source)
    add_model(source)
    programs, archive = cluster.installation.path_of("--bindir"), tmp_path / "dump"
    for command in (["pg_dump", "-Fd", "-f", archive, f"source{jobs}"], ["pg_restore", "-e", "-d", f"copy{jobs}", archive]):
        subprocess.run([programs / command[0], f"-j{jobs}", *command[1:]], env=cluster.environment, check=True)
    assert contents(copy) == contents(source)
    assert models(copy) == models(source) and len(models(copy)) == 3


def test_pg_upgrade(cluster):
    with temporary_installation(OLD_CONFIG, ["cmake", "--install", OLD_BUILD]) as installation:
        with installation.new_cluster().running() as old:
            db = Session(old)
            db.rows("CREATE EXTENSION pg_ged; CREATE ROLE ann; GRANT ALL ON SCHEMA public TO ann")
            fill(db)
            add_model(db)
            db.rows("GRANT ALL ON compounds TO ann; GRANT EXECUTE ON FUNCTION ged_join TO ann; BEGIN; SET LOCAL ROLE ann")
            job = db.value("SELECT ged_join('TABLE compounds', NULL, 'pairs', max_distance => 1)")
            db.rows("SELECT ged_cancel(%s); COMMIT", job)
            before = contents(db), models(db)
            if OLD_CONFIG != PG_CONFIG:
                # Debian's 15.20 gives every column of every table an option, pg_attver, that 18.6 refuses.
                db.rows("UPDATE pg_attribute SET attoptions = NULL WHERE attoptions::text LIKE '{pg_attver=%}'")
            old.stop("fast")

        new = cluster.installation.new_cluster("upgraded", port=5440)
        old_programs, new_programs = (side.installation.path_of("--bindir") for side in (old, new))
        new.installation.run(
            "pg_upgrade", "-U", "postgres", "--no-sync", "-b", old_programs, "-B", new_programs, "-d", old.data, "-D", new.data)

    with new.running():
        db = Session(new)
        assert (contents(db), models(db)) == before
        assert b"ours" in subprocess.check_output([new_programs / "pg_dump", "-at", "ged_model_dump"], env=new.environment)
        assert not db.value("SELECT has_table_privilege('ann', 'ged_model_store', 'SELECT')")
        assert state_of(db, job) == "cancelled"
        db.rows("SELECT ged_resume(%s)", job)
        db.rows("CALL ged_wait(%s)", job)
        expected = "SELECT count(*) FROM compounds a JOIN compounds b ON a.id < b.id AND ged_within(b.g, a.g, 1)"
        assert db.value("SELECT count(*) FROM pairs") == db.value(expected) > 0
