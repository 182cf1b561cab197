"""Against distances that others have published or computed."""

import pytest

from scripts.reference import DATA, PAIR_SETS, graphs, table

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the benchmark data is absent; PG_GED_DATA names its folder")


@pytest.mark.parametrize("pair_set", PAIR_SETS, ids=lambda pair_set: pair_set.name)
def test_bounds_hold_the_reference(db, pair_set):
    for a, b, reference in pair_set.sample(150):
        lower, upper, _ = db.rows("SELECT * FROM ged_bounds(%s, %s, %s)", str(a), str(b), pair_set.costs)[0]
        assert lower <= reference + 1e-9
        assert upper >= reference - 1e-9 or not pair_set.is_proven


@pytest.mark.parametrize("pair_set", PAIR_SETS[:3], ids=lambda pair_set: pair_set.name)
def test_exact_equals_the_reference(db, pair_set):
    db.rows("CREATE TEMP TABLE pairs (a graph, b graph, reference float8)")
    db.copy("pairs", pair_set.sample(5000))
    assert db.value("SELECT bool_and(ged_exact(a, b) = reference AND NOT ged_within(a, b, reference - 1)) FROM pairs")


@pytest.mark.parametrize("name", ["acyclic", "mao", "rna"])
def test_branch_lower_bound_equals_gedlib(db, name):
    query = "SELECT lower FROM ged_bounds(%s, %s, %s, method => 'branch')"
    for a, b, lower, *_ in table(f"soft/{name}"):
        costs = '{"node_sub": 2, "node_del": 4, "node_ins": 4}'
        assert db.value(query, str(graphs(name)[a]), str(graphs(name)[b]), costs) == float(lower)


def test_index_finds_the_reference_matches(db):
    db.rows("CREATE TEMP TABLE nci (id text PRIMARY KEY, g graph); CREATE INDEX ON nci USING ged (g)")
    db.copy("nci", graphs("nci").items())
    db.rows("ANALYZE nci")
    expected = {(query, match) for query, match, _ in table("search/nci_within7")}
    join = "SELECT q.id, m.id FROM nci q JOIN nci m ON ged_within(m.g, q.g, 7) WHERE q.id = ANY (%s)"
    assert sorted(db.rows(join, list({query for query, _ in expected}))) == sorted(expected)
