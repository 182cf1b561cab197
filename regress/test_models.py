"""Training as a job, and models across sessions, dumps and updates."""

import json
import subprocess

import psycopg
import pytest

from scripts.cluster import BUILD, pg_config
from scripts.reference import random_graph
from scripts.session import Session

needs_torch = pytest.mark.skipif(not (BUILD / "pg_ged_torch.so").exists(), reason="built without LibTorch")
PREDICTION = "SELECT ged_predict('CCO', 'c1ccccc1N', %s)"


@pytest.fixture(scope="module", autouse=True)
def compounds(cluster):
    db = Session(cluster)
    db.rows("CREATE TABLE nci (smiles text, id int)")
    with open("/usr/share/RDKit/Data/NCI/first_5K.smi") as lines:
        db.copy("nci", [line.split() for line in lines if len(line) < 24])
    db.rows("CREATE TABLE small AS SELECT id, g FROM nci, try_graph(smiles) g WHERE graph_node_count(g) <= 10")


def train(db, name, query, options=""):
    db.rows("CALL ged_wait(%s)", db.value(f"SELECT ged_train(%s, %s{options})", name, query))


def with_another_bias(file):
    """The model with the last bias of its regression head set to 3."""
    header = int.from_bytes(file[:8], "little")
    begin = 8 + header + json.loads(file[8:8 + header])["head2.bias"]["data_offsets"][0]
    return file[:begin] + b"\0\0\x40\x40" + file[begin + 4:]


@needs_torch
def test_libtorch_module():
    subprocess.run([BUILD / "torch_tests", "--gtest_brief=1"], check=True)


@needs_torch
def test_training_learns(db):
    train(db, "tiny", "SELECT id, g FROM small WHERE id % 2 = 0 UNION ALL SELECT 0, NULL",
          ", epochs => 6, pairs => 10000, seed => 5")
    parameters, metrics = db.rows("SELECT parameters, metrics FROM ged_models WHERE name = 'tiny'")[0]
    assert parameters["seed"] == 5 and parameters["validation_graphs"] > 2
    assert metrics["matching_loss"][metrics["best_epoch"]] < 0.8 * metrics["matching_loss"][0]
    exact, error, error_of_mean = db.rows(
        """SELECT avg((ged_approx(a, b, 'tiny', method => 'mata') = d)::int), avg(abs(ged_predict(a, b, 'tiny') - d)),
                  avg(abs(mean - d))
           FROM (SELECT *, avg(d) OVER () AS mean
                 FROM (SELECT g AS a, lag(g, 7) OVER (ORDER BY id) AS b FROM small WHERE id % 2 = 1 OFFSET 7) unseen,
                      ged_exact(a, b) d) labelled"""
    )[0]
    assert exact > 0.65 and error < 0.75 * error_of_mean


@needs_torch
def test_training_refuses_too_few_graphs(db):
    with pytest.raises(psycopg.Error, match="at least 4 different graphs"):
        train(db, "none", "SELECT id, 'CCO'::graph FROM small")
    assert db.value("SELECT count(*) FROM ged_models WHERE name = 'none'") == 0


@pytest.mark.parametrize("option", ["epochs => 0", "pairs => -1", "backbone => 'gat'", "seed => NULL"])
def test_training_refuses_bad_options(db, option):
    with pytest.raises(psycopg.errors.InvalidParameterValue, match=option.split()[0]):
        db.rows(f"SELECT ged_train('none', 'TABLE small', {option})")


@needs_torch
def test_models_work_and_training_explains_without_libtorch(cluster, db):
    module = cluster.installation.path_of("--pkglibdir") / "pg_ged_torch.so"
    hidden = module.rename(module.with_suffix(".hidden"))
    try:
        assert db.value(PREDICTION, "molecules") > 0
        with pytest.raises(psycopg.errors.FeatureNotSupported, match="LibTorch"):
            train(db, "none", "TABLE small")
    finally:
        hidden.rename(module)


def test_a_session_sees_a_replaced_model_when_its_snapshot_does(cluster, db):
    file = bytes(db.value("SELECT ged_export_model('molecules')"))
    db.rows("SELECT ged_import_model('replaced', %s)", file)
    reader = Session(cluster)
    reader.rows("BEGIN ISOLATION LEVEL REPEATABLE READ")
    before = reader.value(PREDICTION, "replaced")
    db.rows("SELECT ged_import_model('replaced', %s)", with_another_bias(file))
    assert reader.value(PREDICTION, "replaced") == before
    reader.rows("COMMIT")
    assert reader.value(PREDICTION, "replaced") == db.value(PREDICTION, "replaced") != before


def test_a_name_taken_meanwhile_is_not_overwritten(cluster, db):
    late = Session(cluster)
    late.rows("CREATE ROLE late; GRANT EXECUTE ON FUNCTION ged_import_model TO late; SET ROLE late")
    late.rows("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    statement = "SELECT ged_import_model('contested', ged_export_model('molecules'))"
    db.rows(statement)
    with pytest.raises(psycopg.errors.SerializationFailure):
        late.rows(statement)


def test_an_ordinary_role_dumps_models_that_restore_without_it(cluster, db):
    db.rows("CREATE ROLE leaver LOGIN")
    for name in ("dumped", "reloaded"):
        db.rows(f"CREATE DATABASE {name}")
    source = Session(cluster, "dumped")
    source.rows("CREATE EXTENSION pg_ged; GRANT EXECUTE ON FUNCTION ged_import_model TO leaver; SET ROLE leaver")
    source.rows("SELECT ged_import_model('kept', %s)", with_another_bias(bytes(db.value("SELECT ged_export_model('molecules')"))))
    source.rows("RESET ROLE; DROP OWNED BY leaver")
    programs = pg_config("--bindir")
    dump = subprocess.check_output([programs / "pg_dump", "-Fc", "-U", "leaver", "dumped"], env=cluster.environment)
    db.rows("DROP ROLE leaver")
    subprocess.run([programs / "pg_restore", "-e", "-d", "reloaded"], input=dump, env=cluster.environment, check=True)
    restored = Session(cluster, "reloaded")
    owners = restored.rows("SELECT name, owner FROM ged_models WHERE kind = 'mata' ORDER BY 1")
    assert owners == [("kept", "leaver"), ("molecules", "postgres")]
    assert restored.value(PREDICTION, "kept") == source.value(PREDICTION, "kept") != source.value(PREDICTION, "molecules")


def test_an_update_brings_the_shipped_model(cluster, db):
    db.rows("CREATE DATABASE updated ENCODING 'LATIN1' TEMPLATE template0")
    old = Session(cluster, "updated")
    old.rows("CREATE SCHEMA \"a b\"; CREATE EXTENSION pg_ged VERSION '0.1.0' SCHEMA \"a b\"; ALTER EXTENSION pg_ged UPDATE")
    assert old.value(PREDICTION.replace("ged_", '"a b".ged_'), "molecules") == db.value(PREDICTION, "molecules")


def test_costs_in_place_of_a_model_get_a_hint(db):
    with pytest.raises(psycopg.errors.UndefinedObject) as error:
        db.rows("""SELECT ged_approx('C', 'N', '{"node_sub": 2}')""")
    assert "costs =>" in error.value.diag.message_hint


@pytest.mark.parametrize("nodes, edges", [(4096, 30_000), (200, 400)])
def test_inference_and_search_can_be_cancelled(db, nodes, edges):
    db.rows("CREATE TEMP TABLE pair AS SELECT %s::graph a, %s::graph b",
            *(str(random_graph(nodes, edges, seed)) for seed in (1, 2)))
    db.rows("SET statement_timeout = 100")
    with pytest.raises(psycopg.errors.QueryCanceled):
        db.rows("SELECT ged_approx(a, b, 'molecules', method => 'mata', effort => 1e6) FROM pair")
