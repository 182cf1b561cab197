"""ged_soft against independently converged values, and its cancellation."""

import psycopg
import pytest

from scripts.reference import DATA, graphs, random_graph, table

PAPER_COSTS = '{"node_sub": 2, "node_del": 4, "node_ins": 4}'


@pytest.mark.skipif(not DATA.is_dir(), reason=f"the benchmark data is not in {DATA}")
@pytest.mark.parametrize("name", ["acyclic", "mao", "rna"])
def test_reference_values(db, name):
    query = "SELECT ged_soft(%s, %s, %s, alpha, beta) FROM (VALUES (2, 2), (10, 10), (20, 95)) AS setting (alpha, beta)"
    for a, b, _, _, *values in table(f"soft/{name}"):
        found = db.column(query, str(graphs(name)[a]), str(graphs(name)[b]), PAPER_COSTS)
        assert found == pytest.approx(list(map(float, values)), abs=1e-6)


@pytest.mark.parametrize("call", ["ged_soft(%s, %s)", "ged_soft_gradient(%s, %s)", "ged_approx(%s, %s, method => 'soft')"])
def test_statement_timeout(db, call):
    a, b = (str(random_graph(2500, 6000, seed, labels=50)) for seed in (1, 2))
    with pytest.raises(psycopg.errors.QueryCanceled):
        db.rows(f"SET LOCAL statement_timeout = 200; SELECT {call}", a, b)
    assert db.value("""SELECT ged_soft('{"nodes": ["C"]}', '{"nodes": []}')""") == 1
