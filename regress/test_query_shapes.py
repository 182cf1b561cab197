"""Generated queries give the rows of their `+ 0` form, which hides the distance from the planner, under any plan."""

import os
import random
from collections import Counter

import pytest

from regress.jobs import load_compounds
from regress.workload import SMALL, SMILES
from scripts.session import Session

SHAPES = int(os.environ.get("PG_GED_SHAPES", 60))
PLANS = [
    "",
    "SET enable_seqscan = off; SET enable_sort = off; SET enable_bitmapscan = off",
    "SET enable_indexscan = off; SET enable_nestloop = off",
    "SET enable_hashjoin = off; SET enable_mergejoin = off; SET enable_material = off; SET work_mem = '64kB'",
    """SET enable_indexscan = off; SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;
       SET min_parallel_table_scan_size = 0; SET enable_partitionwise_join = on; SET enable_partitionwise_aggregate = on""",
]
UNEVEN = """'{"node_del": 0.4, "edge_ins": 1.3}'"""
DISTANCES = [
    "t.g <-> {q}", "{q} <-> t.g", "ged_relative({q}, t.g)", f"ged_approx(t.g, {{q}}, costs => {UNEVEN})", "ged_exact(t.g, {q})",
    f"ged_query({{q}}, {UNEVEN}, true) <-> t.g", "t.g <-> ged_query({q}, ged_costs('mces'))", "ged_similarity(t.g, {q})",
]
TABLES = ["plain", "plain", "plain", "parted", "parted", "inherited", "(SELECT * FROM plain WHERE id < 70 UNION ALL TABLE child)",
          "(SELECT * FROM plain ORDER BY g <-> 'CCN' OFFSET 0)", "(SELECT * FROM plain ORDER BY g <-> 'CCN', id LIMIT 40)"]
# How the table is joined, the query graph, and a second id.
JOINS = [
    ("{t}", "'CC(=O)OC'::graph", "0"),
    ("{t}", "'c1ccccc1O'::graph", "0"),
    ("{t}", "(SELECT g FROM probe WHERE id = 2)", "0"),
    ("{t}, one", "one.g", "0"),
    ("{t} JOIN probe p ON p.id = 3", "p.g", "p.id"),
    ("probe p JOIN {t} ON p.id <> t.id", "p.g", "p.id"),
    ("probe p JOIN {t} ON p.grp = t.grp", "p.g", "p.id"),
    ("probe p JOIN one ON p.id < 4 JOIN {t} ON t.g <-> one.g <= 9", "p.g", "p.id"),
    ("probe p LEFT JOIN {t} ON p.grp = t.grp AND t.g <-> p.g <= p.lim", "p.g", "p.id"),
    ("{t} LEFT JOIN probe p ON p.grp = t.grp AND p.id > 2", "'CCCO'::graph", "p.id"),
    ("{t} FULL JOIN probe p ON p.id = t.id", "coalesce(p.g, 'CCO')", "p.id"),
    ("{t} JOIN parted p USING (id)", "'CCCCN'::graph", "p.id"),
]
FILTERS = ["true", "true", "mod(t.id, 3) = 1", "t.id < 25", "t.g @> 'CO'", "ged_within(t.g, 'CCCCO', 7)",
           "t.g IS NULL OR t.grp = 2",
           "{d} <= 6", "8 > {d}", "{d} = 5", "{d} < 'NaN'", "t.grp IN (SELECT grp FROM probe)",
           "random() >= 0", "now() > '2000-01-01'",
           "NOT EXISTS (SELECT FROM probe r WHERE r.id = t.grp)"]
# An ordering that leaves ties has only the distance as its column.
SELECTIONS = [
    "SELECT {d} AS d FROM {rows} ORDER BY d {direction} {limit}",
    "SELECT t.id, {other} AS o, {d} AS d FROM {rows} ORDER BY d {direction}, 1, 2 {limit}",
    "SELECT t.id, {other} AS o, {d} AS d FROM {rows} ORDER BY d {direction} FETCH FIRST 4 ROWS WITH TIES",
    "SELECT t.id, graph_hash(t.g), {d} + 1 AS d FROM {rows} ORDER BY {d} {direction}, t.g <-> 'CCC', 1 {limit}",
    "SELECT t.id, count(*) OVER (PARTITION BY mod(t.id, 4)), {d} AS d FROM {rows} ORDER BY d {direction}, 1 {limit}",
    "SELECT t.id, rank() OVER (ORDER BY {d}), {d} AS d FROM {rows} ORDER BY d {direction}, 1 {limit}",
    "SELECT mod(t.id, 5) + 1, count(*), {d} AS d FROM {rows} GROUP BY mod(t.id, 5), t.g, {q}"
    " ORDER BY d {direction}, 1, 2 {limit}",
    "SELECT count(*), {d} AS d FROM {rows} GROUP BY d ORDER BY d {direction} {limit}",
    "SELECT DISTINCT {d} AS d FROM {rows} ORDER BY d {direction} {limit}",
    "SELECT t.id, generate_series(1, mod(t.id, 3)), {d} AS d FROM {rows} ORDER BY d {direction}, 1, 2 {limit}",
    "SELECT min({d}) AS d FROM {rows}",
    "SELECT * FROM (SELECT t.id, {d} AS d, dense_rank() OVER (PARTITION BY t.grp ORDER BY t.id) AS place FROM {rows}) w"
    " WHERE place <= 2 ORDER BY d {direction}, 1 {limit}",
    "SELECT * FROM (SELECT t.grp, t.id, {d} AS d FROM {rows} ORDER BY d) s WHERE grp = 1 ORDER BY grp FETCH FIRST ROW WITH TIES",
]
LIMITS = ["LIMIT 1", "LIMIT 5", "LIMIT 5", "LIMIT 4 OFFSET 3", "LIMIT 0", "LIMIT NULL", "LIMIT 400", "",
          "LIMIT (SELECT 3)", "LIMIT k"]
USES = [
    "SELECT * FROM (VALUES (3)) v (k), LATERAL ({}) s",
    "SELECT * FROM (VALUES (2), (NULL), (6), (2)) v (k), LATERAL ({}) s",
    "SELECT k, (SELECT sum(d::numeric) FROM ({}) s) FROM generate_series(1, 2) k",
]


@pytest.fixture(scope="module")
def oracle(cluster):
    db = Session(cluster)
    load_compounds(db, "given", [smiles for smiles in SMALL if len(smiles) < 13][:150])
    db.rows("""
        CREATE TABLE plain AS SELECT id, mod(id, 7) AS grp, CASE WHEN mod(id, 31) > 0 THEN g END AS g FROM given;
        CREATE TABLE parted (LIKE plain) PARTITION BY RANGE (id);
        CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (60);
        CREATE TABLE high PARTITION OF parted FOR VALUES FROM (60) TO (999) PARTITION BY HASH (grp);
        CREATE TABLE even PARTITION OF high FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE odd (g graph, grp int, id int);
        ALTER TABLE high ATTACH PARTITION odd FOR VALUES WITH (MODULUS 2, REMAINDER 1);
        CREATE TABLE inherited AS SELECT * FROM plain WHERE id < 70;
        CREATE TABLE child () INHERITS (inherited);
        INSERT INTO parted TABLE plain; INSERT INTO child SELECT * FROM plain WHERE id >= 70;
        CREATE INDEX ON plain USING ged (g); CREATE INDEX ON parted USING ged (g); CREATE INDEX ON child USING ged (g);
        CREATE UNIQUE INDEX ON plain (id);
        CREATE TABLE probe AS SELECT *, ('{3,5,NULL,NaN,-1}'::float8[])[1 + mod(id, 5)] AS lim FROM plain WHERE id < 6 OR id = 31;
        ALTER DATABASE postgres SET jit = off; SET jit = off; ANALYZE""")
    return db


def any_query(rng):
    """The query, and its `+ 0` form."""
    join, q, other = rng.choice(JOINS)
    distance = rng.choice(DISTANCES).replace("{q}", q)
    best_first = ["DESC", "DESC NULLS LAST"] if "similarity" in distance else ["", "", "", "NULLS FIRST"]
    rows = join.format(t=rng.choice(TABLES) + " t") + " WHERE " + rng.choice(FILTERS)
    selection = rng.choice(SELECTIONS[:3] if rng.random() < 0.5 else SELECTIONS).replace("{rows}", rows)
    limit, direction = rng.choice(LIMITS), rng.choice(best_first * 4 + ["ASC", "DESC"])
    use = rng.choice(USES) if limit == "LIMIT k" or rng.random() < 0.2 else "{}"
    return ["WITH one AS MATERIALIZED (SELECT 'CCOC'::graph AS g) "
            + use.format(selection.format(d=form.format(distance), q=q, other=other, limit=limit, direction=direction))
            for form in ("({})", "(({}) + 0)")]


@pytest.mark.parametrize("seed", range(4))
def test_any_shape_under_any_plan(db, oracle, seed):
    rng, plans_with_the_node = random.Random(seed), 0
    for _ in range(SHAPES):
        query, hidden = any_query(rng)
        # The server's Gather Merge keeps the first LIMIT that it was given when it runs again.
        reset = "RESET ALL; " + ("SET max_parallel_workers_per_gather = 0; " if "LIMIT k" in query else "")
        expected = oracle.rows(reset + hidden)
        for settings in PLANS:
            db.rows(reset + settings)
            plan = "\n".join(db.column("EXPLAIN (VERBOSE) " + query))
            found = db.rows(query)
            assert Counter(map(repr, found)) == Counter(map(repr, expected)), f"{query}\n{settings}\n{plan}"
            if "ORDER BY d" in query[-60:] and "TIES" not in query and "(k)" not in query:
                assert [row[-1] for row in found] == [row[-1] for row in expected] or "place" in query, query
            plans_with_the_node += "Nearest Graphs" in plan
    assert plans_with_the_node > SHAPES


def test_a_top_k_above_a_window(db):
    db.rows("""CREATE TEMP TABLE w (id, series, g) AS
               VALUES (1, 1, 'CCCCCC'::graph), (2, 1, 'CCO'), (3, 2, 'CCCC'), (4, 2, 'CCO'), (5, 3, 'CCN')""")
    assert db.rows("""SELECT * FROM (SELECT id, g <-> 'CCO' d, row_number() OVER (PARTITION BY series ORDER BY id) rn FROM w) s
                      WHERE rn <= 1 ORDER BY d LIMIT 1""") == [(5, 1, 1)]


def test_values_in_shuffled_order(cluster, db):
    contexts = """'{"edge_contexts": {"ring": {"ring": 2}}, "node_contexts": {"label ring hydrogens": {"other": 0.5}}}'"""
    costs = [contexts, contexts, "'{}'", """'{"node_sub": 7, "edge_sub": 0.1}'"""]
    rng = random.Random(1)
    molecules = [smiles for smiles in SMILES if 25 < len(smiles) < 60]
    calls = [(f"SELECT ged_approx(try_graph(%s), try_graph(%s), costs => {rng.choice(costs)})", *rng.sample(molecules, 2))
             for _ in range(600)]
    values = {call: db.value(*call) for call in calls}
    other = Session(cluster)
    assert {call: other.value(*call) for call in rng.sample(calls, len(calls))} == values
