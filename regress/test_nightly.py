"""Loading by a key, and the nightly pipeline of the examples."""

import os
import signal
import subprocess
import time

import pytest

from regress.jobs import load_compounds
from regress.workload import SMALL
from scripts.cluster import PROJECT

HEADER = "smiles\tname\tlot no.\tprice\n"


@pytest.fixture
def run(cluster, db, tmp_path):
    path = os.pathsep.join([str(cluster.installation.path_of("--bindir")), os.environ["PATH"]])

    def start(*command):
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        environment = {**cluster.environment, "PATH": path}
        return subprocess.Popen(command, env=environment, cwd=tmp_path, text=True, start_new_session=True, **pipes)

    yield start
    db.rows("DROP TABLE IF EXISTS t, offers, offer_matches, catalogue")


@pytest.fixture
def load(run, tmp_path):
    def load_text(text, *options):
        (tmp_path / "a.smi").write_text(HEADER + text)
        return "".join(run("pg_ged_load", "t", "a.smi", *options).communicate())

    return load_text


@pytest.mark.parametrize("key, names", [("name", "a b c d"), ("lot no.", "a b c e"), ("structure", "a b d e")])
def test_keys_that_are_there_are_skipped(load, db, key, names):
    assert "2 loaded, 0 updated, 0 skipped" in load("CCO\ta\t1\t5\nCCN\tb\t2\t5\n", "--key", key)
    later = "CCO\ta\t1\t9\nOCC\tc\t3\t5\nCCC\td\t2\t5\n" + ("CCS\td\t2\t5\n" if key == "name" else "CCS\te\t4\t5\n")
    displaced = int(key != "structure")
    assert f"2 loaded, 0 updated, {2 - displaced} skipped, {displaced} rejected" in load(later, "--key", key)
    assert f"0 loaded, 0 updated, {4 - displaced} skipped, {displaced} rejected" in load(later, "--key", key)
    assert db.rows("SELECT name, properties ->> 'price' FROM t ORDER BY id") == [(name, "5") for name in names.split()]


def test_rows_that_differ_are_updated_and_keep_their_ids(load, db):
    load("CCO\ta\t1\t5\nCCN\tb\t2\t5\nC\tc\t3\t5\n")
    later = "CCO\ta\t1\t9\nCC\tb\t2\t5\nCCS\tb\t2\t5\nC\tc\t3\t5\nN\td\t4\t5\n"
    assert "1 loaded, 2 updated, 1 skipped, 1 rejected" in load(later, "--key", "name", "--update")
    assert "0 loaded, 0 updated, 4 skipped, 1 rejected" in load(later, "--key", "name", "--update")
    assert db.rows("SELECT id, name, graph_to_smiles(g), properties ->> 'price' FROM t ORDER BY id") == [
        (1, "a", "CCO", "9"), (2, "b", "CCS", "5"), (3, "c", "C", "5"), (4, "d", "N", "5")
    ]


def test_records_without_the_key_are_rejected(load, db):
    said = load("CCO\ta\t1\t5\nCCN\tb\t\t5\n", "--key", "lot no.")
    assert 'a.smi:3: b: it has no "lot no."' in said and "1 loaded" in said
    said = load("CCO\ta\t1\t5\n", "--key", "Lot")
    assert '"lot no."' in said and "nothing was loaded" in said
    assert "--update needs --key" in load("", "--update")
    assert db.value("SELECT count(*) FROM t") == 1


def test_a_key_skips_no_other_structure(load, db):
    text = "CCO\ta\t1\t5\nOCC\ta\t2\t5\nCCN\ta\t3\t5\n"
    assert "nothing was loaded" in load(text, "--key", "name", "--max-rejects", "0")
    said = load(text, "--key", "name")
    assert "a.smi:4: a: its --key is that of another structure, from a.smi:2" in said and "1 skipped, 1 rejected" in said


@pytest.mark.parametrize("rows_before", [0, 1])
def test_two_loads_at_once_double_nothing(load, run, db, tmp_path, rows_before):
    if rows_before:
        load("C\tfirst\t1\t5\n")
    (tmp_path / "b.smi").write_text("".join(f"CCO n{number}\n" for number in range(5000)))
    for process in [run("pg_ged_load", "t", "b.smi", "--key", "name", "-j1") for _ in range(3)]:
        assert "loaded, 0 updated" in process.communicate()[1]
    assert db.value("SELECT count(*) FROM t") == 5000 + rows_before


def test_the_pipeline_survives_being_killed(run, db, tmp_path):
    load_compounds(db, "catalogue")
    pipeline = PROJECT / "examples" / "nightly.sh"
    for night, seconds in enumerate((0.1, 0.3, 0.4, 0.5, 0.7), 1):
        records = [f"{smiles}C v{number}\n" for number, smiles in enumerate(SMALL[: 60 * night])]
        (tmp_path / "tonight.smi").write_text("".join(records) + "C1CC broken\n")
        process = run(pipeline, "tonight.smi")
        time.sleep(seconds)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
    for process in [run(pipeline, "tonight.smi") for _ in range(2)]:
        assert "broken" in process.communicate()[0] and process.returncode == 0
    expected = """SELECT o.id, n.* FROM offers o,
                  LATERAL (SELECT c.id, c.g <-> o.g AS d FROM catalogue c ORDER BY d, id LIMIT 3) n"""
    assert sorted(db.rows("TABLE offer_matches")) == sorted(db.rows(expected)) != []
    assert db.value("SELECT count(*) = count(DISTINCT name) AND count(*) FILTER (WHERE name = 'broken') = 0 FROM offers")
    run(pipeline, "tonight.smi").communicate()
    assert db.column("SELECT rows_written FROM ged_jobs") == [0]
