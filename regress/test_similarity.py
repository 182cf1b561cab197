"""Costs that see context, through SQL; and learning them from classes or activities."""

import itertools

import psycopg
import pytest

from regress.jobs import finish, load_compounds
from regress.workload import SMALL
from scripts.session import Session

RINGS_ARE_DEAR = """'{"edge_contexts": {"ring": {"ring": 2}}}'"""


def test_ring_bonds_can_be_made_dear(db):
    # Opening the ring deletes one bond at 1 + 2, and makes chain bonds of five ring bonds at 2 each.
    assert db.value(f"SELECT ged_exact('C1CCCCC1', 'CCCCCC', {RINGS_ARE_DEAR})") == 13
    assert db.value(f"SELECT ged_exact('C1CCCCC1', 'C1CCCCC1C', {RINGS_ARE_DEAR})") == 2
    path = db.rows(f"SELECT op, sum(cost) FROM ged_path('C1CCCCC1', 'CCCCCC', costs => {RINGS_ARE_DEAR}) GROUP BY 1 ORDER BY 1")
    assert path == [("edge_del", 3), ("edge_sub", 10)]
    assert db.value(f"SELECT ged_relative('C1CC1', 'N1CC1', {RINGS_ARE_DEAR})") == 1 / 24
    assert db.value(f"SELECT ged_soft_gradient('C1CC1', 'CCC', {RINGS_ARE_DEAR}) #> '{{edge_contexts,ring,ring}}'") == 3


def test_types_are_listed(db):
    types = db.column("SELECT type FROM graph_node_types('c1cc[nH]c1C[NH3+]', 'label aromatic hydrogens')")
    assert types == ["C aromatic 1"] * 3 + ["N aromatic 1", "C aromatic 0", "C aliphatic 2", "N aliphatic 3"]
    assert db.rows("SELECT * FROM graph_edge_types('C1CC1=O', 'label ring') OFFSET 2") == [(1, 2, "1 ring"), (2, 3, "2 chain")]
    with pytest.raises(psycopg.errors.InvalidParameterValue, match="no property"):
        db.rows("SELECT graph_node_types('C', 'colour')")


@pytest.mark.parametrize("costs, said", [
    ('{"node_labels": {"CL": {"del": 2}}}', ['"CL", which molecules write as "Cl"']),
    ('{"edge_labels": {"1": {"sub": {"aromatic": 2}}}}', ['"aromatic", which molecules write as "ar"']),
    ('{"node_labels": {"Cl": {"del": 2}, "anything": {"del": 2}}}', []),
])
def test_a_near_miss_gets_one_notice(db, costs, said):
    db.rows("SELECT ged_exact('CCl', 'CC', %s), ged_within('CCl', 'CC', 1, %s)", costs, costs)
    assert [notice.strip().split("label ")[1] for notice in db.notices] == said


@pytest.mark.parametrize("costs", [RINGS_ARE_DEAR, "ged_costs('bioactivity')"])
def test_the_index_and_jobs_equal_a_scan(cluster, db, costs):
    db.rows("DROP TABLE IF EXISTS c, near")
    load_compounds(db, "c", SMALL[:600])
    db.rows("CREATE INDEX c_ged ON c USING ged (g); ANALYZE c")
    finish(db, f"ged_join('TABLE c LIMIT 4', 'TABLE c', 'near', k => 10, costs => {costs}, relative => true, "
               "device => 'emulated')")
    for number, query in enumerate(SMALL[:4], 1):
        search = f"SELECT id, g <-> ged_query(%s, {costs}, relative => true) AS d FROM c ORDER BY d, id LIMIT 10"
        scan = f"SELECT id, ged_relative(%s, g, {costs}, 1 + 0 * id) + 0 AS d FROM c ORDER BY d, id LIMIT 10"
        expected = Session(cluster).rows(scan, query)
        assert "c_ged" in str(db.rows("EXPLAIN " + search, query))
        assert db.rows(search, query) == expected
        assert db.rows("SELECT right_id, distance FROM near WHERE left_id = %s ORDER BY 2, 1", number) == expected


@pytest.fixture
def assay(db):
    """A small group decides the outcome, and the large rest of the molecule misleads unit costs."""
    rests = ["".join(parts) for parts in itertools.product(["C", "CCCC", "c1ccccc1", "C1CCCCC1CC", "CC(C)(C)CCCC"], repeat=3)]
    groups = {"Br": 5.0, "N#C": 7.0, "OC(=O)": 9.0}
    db.rows("CREATE TEMP TABLE assay (g graph, name text, potency float8)")
    db.copy("assay", [(group + rest, group, potency + i % 3 / 10)
                      for group, potency in groups.items() for i, rest in enumerate(rests)])


@pytest.mark.parametrize("arguments", ["'SELECT g, name FROM assay'", "'SELECT g, potency FROM assay', tolerance => 0.5"])
def test_learned_costs_rank_like_compounds_first(db, assay, arguments):
    finish(db, f"ged_train_similarity('learned', {arguments})")
    metrics = db.value("SELECT metrics FROM ged_models WHERE name = 'learned'")
    assert metrics["graphs_seen"] == 375 and 60 < metrics["held_out_graphs"] <= metrics["training_graphs"] / 4
    assert metrics["held_out_top10"] > metrics["unit_held_out_top10"] + 0.2
    nearest = """SELECT count(*) FILTER (WHERE name = 'Br') FROM (
        SELECT name FROM assay ORDER BY g <-> ged_query('BrCCc1ccccc1C1CCCCC1CCCC', {}, true) LIMIT 20) AS top"""
    assert db.value(nearest.format("ged_costs('learned')")) > db.value(nearest.format("'{}'"))


def test_the_model_depends_on_neither_order_nor_threads(db, assay):
    for name, order, threads in (("one", "", 1), ("two", "DESC", 2)):
        finish(db, f"ged_train_similarity('{name}', 'SELECT g, name FROM assay WHERE graph_node_count(g) < 14 "
                   f"ORDER BY g {order}', "
                   f"threads => {threads})")
    assert db.value("SELECT ged_costs('one') = ged_costs('two')")


@pytest.mark.parametrize("query, cause", [
    ("SELECT g, potency FROM assay", "activities or classes"),
    ("SELECT g, 1 FROM assay", "no compound has both"),
    ("SELECT g, name FROM assay LIMIT 0", "no compound has both"),
    ("SELECT g FROM assay", "2 columns"),
])
def test_training_says_what_it_lacks(db, assay, query, cause):
    with pytest.raises(psycopg.Error, match=cause):
        finish(db, "ged_train_similarity('none', %s)", query)
