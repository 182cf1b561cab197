"""ged_train_costs as a job, and ged_costs."""

import json

import psycopg
import pytest

from scripts.reference import random_graph
from scripts.session import Session

PLANTED = {"node_sub": 2, "node_del": 1.5, "node_ins": 2.25, "edge_sub": 0.35, "edge_del": 0.8, "edge_ins": 1.1}


@pytest.fixture(scope="module", autouse=True)
def labelled(cluster):
    db = Session(cluster)
    db.rows("CREATE TABLE pair (a graph, b graph)")
    db.copy("pair", [(random_graph(4 + i % 3, 4, i, 2), random_graph(4 + i % 2, 5, -i - 1, 2)) for i in range(150)])
    db.rows("CREATE TABLE labelled AS SELECT a, b, ged_exact(a, b, %s) AS target FROM pair", json.dumps(PLANTED))
    db.connection.close()


def train(db, name, query, options=""):
    db.rows("CALL ged_wait(%s)", db.value(f"SELECT ged_train_costs(%s, %s {options})", name, query))


def test_planted_costs_are_recovered_and_usable(db):
    train(db, "planted", "TABLE labelled UNION ALL SELECT a, NULL, 1 FROM pair", ", per_label => false")
    assert db.value("SELECT ged_costs('planted')") == PLANTED
    assert db.value("SELECT bool_and(ged_approx(a, b, ged_costs('planted')) = target) FROM labelled")
    [(kind, parameters, metrics)] = db.rows("SELECT kind, parameters, metrics FROM ged_models WHERE name = 'planted'")
    assert (kind, parameters["per_label"], metrics["pairs_seen"], metrics["held_out_pairs"]) == ("costs", False, 150, 30)
    assert metrics["held_out_rmse"] < 1e-9 < metrics["uniform_held_out_rmse"]
    db.rows("SELECT ged_import_model('copy', ged_export_model('planted'))")
    assert db.value("SELECT ged_costs('copy')") == PLANTED


def test_each_row_gets_its_own_model_and_a_replaced_one_is_seen(db):
    for name, target in [("near", 2), ("far", 5), ("near", 3)]:
        train(db, name, f"""SELECT '{{"nodes": ["é"]}}'::graph, '{{"nodes": ["ü"]}}'::graph, {target}""")
    query = """SELECT ged_exact('{"nodes": ["é"]}', '{"nodes": ["ü"]}', ged_costs(name)) FROM unnest(%s::text[]) name"""
    assert db.column(query, ["near", "far", "far", "near"]) == [3, 5, 5, 3]


@pytest.mark.parametrize("query, options, message", [
    ("SELECT a, b FROM pair", "", "must return 3 columns"),
    ("SELECT a, b, -1 FROM pair", "", "target distance must be between"),
    ("SELECT a, b, 'NaN'::float8 FROM pair", "", "target distance must be between"),
    ("SELECT a, a, 1 FROM pair", "", "no pair of different graphs"),
    ("TABLE labelled LIMIT 0", "", "no pairs"),
    ("TABLE labelled", ", pairs => 0", "pairs is 0"),
    ("TABLE labelled", ", symmetric_costs => NULL", "cannot be NULL"),
])
def test_refusals_leave_no_model(db, query, options, message):
    with pytest.raises(psycopg.Error, match=message):
        train(db, "refused", query, options)
    with pytest.raises(psycopg.errors.UndefinedObject):
        db.rows("SELECT ged_costs('refused')")


def test_submitting_needs_a_grant(db):
    db.rows("CREATE ROLE visitor; SET ROLE visitor")
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="ged_train_costs"):
        train(db, "visitor's", "TABLE labelled")
