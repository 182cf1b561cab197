"""A database's owner, who is no superuser, restores its dump, and gains nothing by it."""

import itertools
import subprocess

import psycopg
import pytest

from regress.jobs import add_costs, costs_file
from scripts.session import Session

MODELS = "SELECT name, owner, checksum, created_at, parameters FROM ged_models WHERE NOT shipped ORDER BY name"
COSTS = "SELECT name, owner, ged_costs(name) -> 'node_sub' FROM ged_models WHERE kind = 'costs' AND NOT shipped ORDER BY name"
SHARED = "SELECT shared FROM ged_models WHERE NOT shipped ORDER BY name"
INSERT = "INSERT INTO ged_model_store VALUES (%s, %s, 'costs', sha256(%s), %s, %s, now(), NULL, '{}', '{}')"
names = (f"owned{number}" for number in itertools.count())


@pytest.fixture(scope="module", autouse=True)
def roles(cluster):
    Session(cluster).rows("CREATE ROLE ann LOGIN; CREATE ROLE bob LOGIN; CREATE ROLE backup LOGIN IN ROLE pg_read_all_data")


class Database:
    """It is ann's, and a superuser has installed the extension."""

    def __init__(self, cluster, version=""):
        self.cluster, self.name = cluster, next(names)
        Session(cluster).rows(f"CREATE DATABASE {self.name} OWNER ann")
        self.root, self.ann = Session(cluster, self.name), Session(cluster, self.name)
        self.root.rows(f"CREATE EXTENSION pg_ged {version}")
        self.ann.rows("SET SESSION AUTHORIZATION ann")

    def add_costs(self, name, owner, cost, shared=False):
        add_costs(self.root, name, cost)
        if shared:
            self.root.rows("SELECT ged_share_model(%s)", name)
        self.root.rows("UPDATE ged_model_store SET owner = %s WHERE name = %s", owner, name)

    def run(self, program, *arguments, user="ann"):
        command = [self.cluster.installation.path_of("--bindir") / program, "-U", user, "-d", self.name, *arguments]
        done = subprocess.run(command, env=self.cluster.environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stderr


@pytest.mark.parametrize("form, restore, version", [
    ("-Fp", ["psql", "-X1", "-v", "ON_ERROR_STOP=1", "-f"], ""),
    ("-Fc", ["pg_restore", "-ev"], ""),
    ("--inserts", ["psql", "-X1", "-v", "ON_ERROR_STOP=1", "-f"], ""),
    ("-Fc", ["pg_restore", "-ev"], "VERSION '0.3.0'"),
    ("-Fd", ["pg_restore", "-ev", "-j3"], ""),
    ("-Fc", ["pg_restore", "-ev", "--no-comments"], "VERSION '0.2.0'"),
])
def test_tables_and_models_come_back(cluster, tmp_path, form, restore, version):
    source, copy = Database(cluster, version), Database(cluster)
    source.ann.rows("CREATE TABLE t AS SELECT 'CCO'::graph AS g; CREATE INDEX ON t USING ged (g)")
    source.add_costs("mine", "ann", 1)
    source.add_costs("bobs", "bob", 2)
    source.add_costs("of a role that is gone", "carol", 3, shared=not version)
    source.run("pg_dump", form, "-f", tmp_path / "dump")
    assert 'model "bobs" of role "bob" is restored without an owner' in copy.run(*restore, tmp_path / "dump")
    assert copy.ann.column("SELECT g <-> 'CCN' FROM t") == [1]
    assert copy.ann.rows(COSTS) == [("bobs", "none", 2), ("mine", "ann", 1), ("of a role that is gone", "ann", 3)]
    assert copy.root.rows(MODELS)[1] == source.root.rows(MODELS)[1]
    assert copy.root.column(SHARED) == [False, False, not version]
    copy.ann.rows("SELECT ged_drop_model('mine')")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        copy.ann.rows("SELECT ged_drop_model('bobs')")


@pytest.mark.parametrize("version", ["", "VERSION '0.3.0'"])
def test_a_dump_has_every_model_or_fails(cluster, tmp_path, version):
    source, dump = Database(cluster, version), tmp_path / "dump"
    source.add_costs("anns", "ann", 1)
    source.add_costs("bobs", "bob", 2)
    source.root.rows("ALTER EXTENSION pg_ged UPDATE")
    with pytest.raises(AssertionError, match='permission denied for model "anns"'):
        source.run("pg_dump", "-f", dump, user="bob")
    source.run("pg_dump", "--exclude-table-data=*.ged_model_dump", "-f", dump, user="bob")
    source.ann.rows("SELECT ged_share_model('anns')")
    for user in "ann", "bob", "backup":
        source.run("pg_dump", "-Fc", "-f", dump, user=user)
        copy = Database(cluster)
        copy.run("pg_restore", "-e", dump, user="postgres")
        assert copy.root.rows(COSTS) == [("anns", "ann", 1), ("bobs", "bob", 2)] and copy.root.column(SHARED) == [True, False]


def test_a_dump_follows_a_renamed_schema(cluster, tmp_path):
    source = Database(cluster)
    source.add_costs("mine", "ann", 1)
    source.ann.rows("ALTER SCHEMA public RENAME TO moved")
    source.run("pg_dump", "-f", tmp_path / "dump")
    assert costs_file(1).hex() in (tmp_path / "dump").read_text()


def test_a_restore_without_triggers_exposes_no_model(cluster):
    database = Database(cluster)
    database.add_costs("mine", "ann", 1)
    with pytest.raises(psycopg.errors.CheckViolation, match="triggers_enabled"):
        database.root.rows("ALTER TABLE ged_model_dump DISABLE TRIGGER ALL; INSERT INTO ged_model_dump TABLE ged_model_store")


def test_no_model_is_overwritten_or_lost(cluster):
    database = Database(cluster)
    database.add_costs("bobs", "bob", 1)
    database.add_costs("mine", "ann", 2)
    shipped = database.ann.rows("SELECT * FROM ged_models WHERE shipped")
    for name, owner, cost in [("bobs", "bob", 1), ("bobs", "ann", 1), ("mine", "ann", 4), ("molecules", "ann", 5)] * 2:
        database.ann.rows(INSERT, name, owner, costs_file(cost), costs_file(cost), False)
    assert database.root.rows(COSTS) == [
        ("bobs", "bob", 1), ("bobs (2)", "ann", 1), ("mine", "ann", 2), ("mine (2)", "ann", 4), ("molecules (2)", "ann", 5)]
    assert database.ann.rows("SELECT * FROM ged_models WHERE shipped") == shipped


def test_the_owner_can_write_nothing_else(cluster):
    database = Database(cluster)
    database.add_costs("bobs", "bob", 1)
    file, errors = costs_file(2), psycopg.errors
    for error, *statement in [
        (errors.InsufficientPrivilege, INSERT, "new", "ann", file, file, True),
        (errors.CheckViolation, INSERT, "new", "ann", costs_file(3), file, False),
        (errors.InvalidBinaryRepresentation, INSERT, "new", "ann", b"junk", b"junk", False),
        (errors.InvalidName, INSERT, "{}", "ann", file, file, False),
        (errors.NotNullViolation, INSERT, "new", None, file, file, False),
        (errors.InsufficientPrivilege, "UPDATE ged_model_store SET owner = 'ann'"),
        (errors.InsufficientPrivilege, "DELETE FROM ged_model_store"),
        (errors.InsufficientPrivilege, "TRUNCATE ged_model_store"),
        (errors.InsufficientPrivilege, "INSERT INTO ged_job_queue (kind, submitter) VALUES ('score', '10')"),
    ]:
        with pytest.raises(error):
            database.ann.rows(*statement)
    assert database.root.rows(COSTS) == [("bobs", "bob", 1)]


def test_an_update_keeps_a_users_model_of_a_shipped_name(cluster):
    """The import runs inside an update script of pg_ged, as a later release's would."""
    database = Database(cluster)
    database.add_costs("next", "bob", 1, shared=True)
    version = database.root.value("SELECT extversion FROM pg_extension WHERE extname = 'pg_ged'")
    script = cluster.installation.path_of("--sharedir") / "extension" / f"pg_ged--{version}--next.sql"
    script.write_text(f"SELECT @extschema@.ged_import_model('next', '\\x{costs_file(2).hex()}');")
    try:
        database.root.rows("ALTER EXTENSION pg_ged UPDATE TO next")
    finally:
        script.unlink()
    assert database.root.rows(COSTS) == [("next (2)", "bob", 1)] and database.root.column(SHARED) == [True]
    assert database.root.value("SELECT ged_costs('next')") == {"node_sub": 2}
    with pytest.raises(psycopg.errors.ReservedName):
        database.root.rows("SELECT ged_drop_model('next')")
