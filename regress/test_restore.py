"""A database's owner, who is no superuser, restores its dump, and gains nothing by it."""

import itertools
import subprocess

import psycopg
import pytest

from regress.jobs import add_costs, costs_file
from scripts.session import Session

MODELS = "SELECT name, owner, checksum, created_at, parameters FROM ged_models WHERE NOT shipped ORDER BY name"
COSTS = "SELECT name, owner, ged_costs(name) -> 'node_sub' FROM ged_models WHERE kind = 'costs' AND NOT shipped ORDER BY name"
INSERT = "INSERT INTO ged_model_store VALUES (%s, %s, 'costs', sha256(%s), %s, %s, now(), NULL, '{}', '{}')"
names = (f"owned{number}" for number in itertools.count())


@pytest.fixture(scope="module", autouse=True)
def roles(cluster):
    Session(cluster).rows("CREATE ROLE ann LOGIN; CREATE ROLE bob")


class Database:
    """It is ann's, and a superuser has installed the extension."""

    def __init__(self, cluster, version=""):
        self.cluster, self.name = cluster, next(names)
        Session(cluster).rows(f"CREATE DATABASE {self.name} OWNER ann")
        self.root, self.ann = Session(cluster, self.name), Session(cluster, self.name)
        self.root.rows(f"CREATE EXTENSION pg_ged {version}")
        self.ann.rows("SET SESSION AUTHORIZATION ann")

    def add_costs(self, name, owner, cost):
        add_costs(self.root, name, cost)
        self.root.rows("UPDATE ged_model_store SET owner = %s WHERE name = %s", owner, name)

    def run(self, program, *arguments):
        command = [self.cluster.installation.path_of("--bindir") / program, "-U", "ann", "-d", self.name, *arguments]
        done = subprocess.run(command, env=self.cluster.environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stderr


@pytest.mark.parametrize("form, restore, version", [
    ("-Fp", ["psql", "-X1", "-v", "ON_ERROR_STOP=1", "-f"], ""),
    ("-Fc", ["pg_restore", "-ev"], ""),
    ("-Fd", ["pg_restore", "-ev", "-j3"], ""),
    ("-Fc", ["pg_restore", "-ev", "--no-comments"], "VERSION '0.2.0'"),
])
def test_tables_and_models_come_back(cluster, tmp_path, form, restore, version):
    source, copy = Database(cluster, version), Database(cluster)
    source.ann.rows("CREATE TABLE t AS SELECT 'CCO'::graph AS g; CREATE INDEX ON t USING ged (g)")
    source.add_costs("mine", "ann", 1)
    source.add_costs("bobs", "bob", 2)
    source.add_costs("of a role that is gone", "carol", 3)
    source.run("pg_dump", form, "-f", tmp_path / "dump")
    assert 'model "bobs" of role "bob" is restored without an owner' in copy.run(*restore, tmp_path / "dump")
    assert copy.ann.column("SELECT g <-> 'CCN' FROM t") == [1]
    assert copy.ann.rows(COSTS) == [("bobs", "none", 2), ("mine", "ann", 1), ("of a role that is gone", "ann", 3)]
    assert copy.ann.rows(MODELS)[1] == source.ann.rows(MODELS)[1]
    copy.ann.rows("SELECT ged_drop_model('mine')")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        copy.ann.rows("SELECT ged_drop_model('bobs')")


def test_no_model_is_overwritten_or_lost(cluster):
    database = Database(cluster)
    database.add_costs("bobs", "bob", 1)
    database.add_costs("mine", "ann", 2)
    shipped = database.ann.rows("SELECT * FROM ged_models WHERE shipped")
    for name, owner, cost in [("bobs", "bob", 1), ("bobs", "ann", 3), ("mine", "ann", 4), ("molecules", "ann", 5)] * 2:
        database.ann.rows(INSERT, name, owner, costs_file(cost), costs_file(cost), False)
    assert database.ann.rows(COSTS) == [
        ("bobs", "bob", 1), ("bobs (2)", "ann", 3), ("mine", "ann", 2), ("mine (2)", "ann", 4), ("molecules (2)", "ann", 5)]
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
    assert database.ann.rows(COSTS) == [("bobs", "bob", 1)]


def test_an_update_keeps_a_users_model_of_a_shipped_name(cluster):
    """The import runs inside an update script of pg_ged, as a later release's would."""
    database = Database(cluster)
    database.add_costs("next", "bob", 1)
    version = database.root.value("SELECT extversion FROM pg_extension WHERE extname = 'pg_ged'")
    script = cluster.installation.path_of("--sharedir") / "extension" / f"pg_ged--{version}--next.sql"
    script.write_text(f"SELECT @extschema@.ged_import_model('next', '\\x{costs_file(2).hex()}');")
    try:
        database.root.rows("ALTER EXTENSION pg_ged UPDATE TO next")
    finally:
        script.unlink()
    assert database.root.rows(COSTS) == [("next (2)", "bob", 1)]
    assert database.root.value("SELECT ged_costs('next')") == {"node_sub": 2}
    with pytest.raises(psycopg.errors.ReservedName):
        database.root.rows("SELECT ged_drop_model('next')")
