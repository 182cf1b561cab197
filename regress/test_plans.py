"""Queries as people first write them get a plan that proves little, and the answer of a plain scan.

The oracle runs in a session of its own, on a table of distances that were each computed by a bare call. So it shares
no cache, filter or cutoff with the query.
"""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from regress.jobs import load_compounds
from regress.workload import SMALL, wait_until
from scripts.session import Session

Q = "'CC(=O)Oc1ccccc1'"
OWN = """'{"node_del": 0.4, "edge_ins": 1.3, "node_labels": {"Cl": {"sub": {"Br": 0.1}}, "N": {"del": 100, "ins": 100}}}'"""
MEASURES = {
    "operator": (f"g <-> {Q}", f"ged_approx(g, {Q})"),
    "function": (f"ged_approx(g, {Q})", f"ged_approx(g, {Q})"),
    "query": (f"g <-> ged_query({Q}, costs => {OWN})", f"ged_approx({Q}, g, costs => {OWN})"),
    "commuted": (f"ged_query({Q}, relative => true) <-> g", f"ged_relative({Q}, g)"),
    "into_the_query": (f"ged_approx(g, {Q}, costs => {OWN})", f"ged_approx(g, {Q}, costs => {OWN})"),
    "relative": (f"ged_relative(g, {Q}, {OWN})", f"ged_relative(g, {Q}, {OWN})"),
    "mces": (f"ged_approx({Q}, g, costs => ged_costs('mces'))", f"ged_approx({Q}, g, costs => ged_costs('mces'))"),
}
# No index orders by these.
OTHERS = {
    "exact": (f"ged_exact(g, {Q})",) * 2,
    "patient": (f"ged_approx(g, {Q}, effort => 2)",) * 2,
    "similarity": (f"ged_similarity(g, {Q})",) * 2,
}


@pytest.fixture(scope="module")
def oracle(cluster):
    db = Session(cluster)
    load_compounds(db, "c", [*SMALL, None])
    db.rows("CREATE INDEX c_ged ON c USING ged (g); CREATE TABLE tags AS SELECT id, id % 50 AS tag FROM c; ANALYZE")
    # An effort that is no constant keeps the planner from putting an operator in place of a function.
    columns = ", ".join(f"{call if name in OTHERS else call[:-1] + ', effort => 1 + 0 * id)'} AS {name}"
                        for name, (_, call) in (MEASURES | OTHERS).items())
    db.rows(f"CREATE TABLE known AS SELECT id, {columns} FROM c")
    return db


def plan(db, query):
    return "\n".join(db.column("EXPLAIN " + query))


def solved(db):
    return db.value("SELECT examined FROM ged_last_search() WHERE stage = 'search'")


@pytest.mark.parametrize("name", MEASURES)
@pytest.mark.parametrize("form", [
    "SELECT {d} AS d FROM {t} ORDER BY d LIMIT 25",
    "SELECT id, {d} AS d FROM {t} ORDER BY d, id LIMIT 10",
    "SELECT {d} AS d FROM {t} WHERE mod(id, 3) <> 0 ORDER BY d LIMIT 10 OFFSET 3",
    "SELECT id FROM {t} WHERE {d} <= {near} ORDER BY id",
    "SELECT id FROM {t} WHERE {near} > {d} ORDER BY id",
    "SELECT id FROM (SELECT id, {d} AS d FROM {t}) s WHERE d = {near} ORDER BY id",
    "SELECT {d} AS d FROM {t} WHERE {d} BETWEEN 0 AND {near} ORDER BY d LIMIT 100",
])
def test_natural_forms_use_the_index(db, oracle, name, form):
    near = oracle.value(f"SELECT {name} FROM known WHERE {name} > (SELECT min({name}) FROM known) ORDER BY 1 OFFSET 4 LIMIT 1")
    query = form.format(d=MEASURES[name][0], t="c", near=repr(near))
    expected = oracle.rows(form.format(d=name, t="known", near=repr(near)))
    assert "c_ged" in plan(db, query)
    assert expected and db.rows(query) == expected
    assert solved(db) < len(SMALL) / 8


@pytest.mark.parametrize("name", MEASURES)
@pytest.mark.parametrize("work_mem", ["4MB", "64kB"])
def test_every_row_in_order(db, oracle, name, work_mem):
    db.rows(f"SET enable_seqscan = off; SET work_mem = '{work_mem}'; SET hash_mem_multiplier = 1; SET jit = off")
    query = f"SELECT {MEASURES[name][0]} AS d, id FROM c WHERE mod(id, 4) = 0 OR g IS NULL ORDER BY d"
    assert "c_ged" in plan(db, query)
    found = db.rows(query)
    expected = oracle.rows(f"SELECT {name}, id FROM known WHERE mod(id, 4) = 0 OR {name} IS NULL ORDER BY 1")
    assert [d for d, _ in found] == [d for d, _ in expected] and set(found) == set(expected)


def test_a_filter_is_tested_before_rows_are_proved(db, oracle):
    db.rows("SET enable_seqscan = off")
    query = f"SELECT g <-> {Q} AS d FROM c WHERE mod(id, 400) = 1 ORDER BY d LIMIT 10"
    assert db.rows(query) == oracle.rows("SELECT operator FROM known WHERE mod(id, 400) = 1 ORDER BY 1")
    assert solved(db) < 40


def test_a_volatile_filter_is_tested_once(db, oracle):
    db.rows("CREATE TEMP SEQUENCE tested; SET enable_seqscan = off")
    db.rows(f"SELECT id FROM c WHERE nextval('tested') + id > 0 ORDER BY g <-> {Q} LIMIT 10")
    assert db.value("SELECT currval('tested')") == 10


@pytest.mark.parametrize("name", [*MEASURES, *OTHERS])
@pytest.mark.parametrize("form", [
    "SELECT id, {d} AS d FROM {t} ORDER BY d {order}, id LIMIT 7 OFFSET 2",
    "SELECT id, {d} AS d FROM {t} WHERE id < 60 ORDER BY d {opposite}, id LIMIT 7",
    "SELECT * FROM (SELECT id, {d} AS d FROM {t} ORDER BY d {order} FETCH FIRST 5 ROWS WITH TIES) s ORDER BY 1",
    "SELECT id, {d} AS d FROM {t} JOIN tags USING (id) WHERE tag < 9 ORDER BY d {order}, id LIMIT 4",
    "SELECT k, s.* FROM (VALUES (3), (1), (6)) v (k), LATERAL ("
    "  SELECT id, {d} AS d FROM {t} WHERE mod(id, 9) = k ORDER BY d {order}, id LIMIT k) s ORDER BY 1, 2",
])
def test_a_sort_with_a_cutoff(db, oracle, name, form):
    db.rows("SET enable_indexscan = off")
    orders = ("DESC NULLS LAST", "ASC") if name == "similarity" else ("ASC", "DESC")
    words = dict(zip(("order", "opposite"), orders))
    found = db.rows(form.format(d=(MEASURES | OTHERS)[name][0], t="c", **words))
    assert found == oracle.rows(form.format(d=name, t="known", **words))


def test_a_sort_with_a_cutoff_solves_no_distant_pair(db, oracle):
    """The exact distance to the dense graph would never be found."""
    dense = json.dumps({"nodes": ["X"] * 40, "edges": [[u, v] for u in range(40) for v in range(u) if (u * v + u) % 3]})
    db.rows("SET statement_timeout = '60s'")
    rows = f"VALUES ({Q}::graph), ('{dense}') OFFSET 0"
    assert db.column(f"SELECT ged_exact(column1, {Q}) FROM ({rows}) t ORDER BY 1 LIMIT 1") == [0]


@pytest.mark.parametrize("name", MEASURES)
@pytest.mark.parametrize("source", [
    "WITH q AS MATERIALIZED (SELECT {q}::graph AS v) SELECT c.id, {d} AS d FROM c, q WHERE c.id <> 5",
    "SELECT c.id, {d} AS d FROM c JOIN queries q ON q.id = 5 AND c.id <> q.id",
])
def test_a_query_graph_from_another_row_uses_the_index(db, oracle, name, source):
    db.rows(f"CREATE TEMP TABLE queries AS SELECT 5 AS id, {Q}::graph AS v UNION ALL VALUES (6, 'C'::graph); ANALYZE queries")
    query = source.format(q=Q, d=MEASURES[name][0].replace(Q, "q.v")) + " ORDER BY d, 1 LIMIT 10"
    assert "c_ged" in plan(db, query)
    assert db.rows(query) == oracle.rows(f"SELECT id, {name} FROM known WHERE id <> 5 ORDER BY 2, 1 LIMIT 10")


def test_explain_shows_the_stages_and_the_workers(db, oracle):
    query = f"SELECT id FROM c ORDER BY g <-> {Q} LIMIT 10"
    assert "Stages: pages by size, signature, tree bound, short relaxation" in plan(db, query)
    node = db.value("EXPLAIN (ANALYZE, FORMAT JSON) " + query)[0]["Plan"]["Plans"][0]
    assert (node["Custom Plan Provider"], node["Scan Workers Allowed"]) == ("Nearest Graphs", 2)
    counts = db.rows("SELECT * FROM ged_last_search() WHERE stage NOT IN ('returned', 'parallel workers')")
    assert [node[stage] for stage, *_ in counts] == [f"examined={seen} dropped={dropped}" for _, seen, dropped in counts] != []


@pytest.mark.parametrize("name", ["operator", "relative", "mces"])
@pytest.mark.parametrize("condition", ["true", "mod(id, 3) = 0", "g @> 'CCO'", f"ged_within(g, {Q}, 12)"])
def test_each_stage_examines_what_the_last_one_passed(db, oracle, name, condition):
    db.rows("SET enable_seqscan = off; SET work_mem = '64kB'; SET hash_mem_multiplier = 1; SET jit = off")
    rows = db.rows(f"SELECT id FROM c WHERE {condition} ORDER BY {MEASURES[name][0]} LIMIT 300")
    counts = db.rows("SELECT examined, dropped FROM ged_last_search() WHERE stage NOT IN ('pages by size', 'parallel workers')")
    assert min(dropped for _, dropped in counts) >= 0 and counts[-1] == (len(rows), 0)


def test_a_scroll_cursor_and_a_generic_plan(db, oracle):
    expected = oracle.rows("SELECT operator, id FROM known ORDER BY 1, 2 LIMIT 9")
    db.rows("""SET plan_cache_mode = force_generic_plan;
               PREPARE near (graph, int) AS SELECT g <-> $1, id FROM c ORDER BY 1, 2 LIMIT $2""")
    assert [db.rows(f"EXECUTE near ({Q}, {k})") for k in (2, 9, 0)] == [expected[:2], expected, []]
    db.rows(f"BEGIN; DECLARE near SCROLL CURSOR FOR SELECT g <-> {Q} FROM c ORDER BY 1 LIMIT 9; MOVE ALL near")
    assert db.column("FETCH BACKWARD ALL FROM near") == [distance for distance, _ in reversed(expected)]
    db.rows("COMMIT")


def test_a_row_that_changes_while_it_is_being_locked_gets_its_new_distance(cluster, db):
    db.rows("CREATE TABLE locked (id, g) AS VALUES (1, 'CCO'::graph), (2, 'CCCCO'); CREATE INDEX ON locked USING ged (g)")
    db.rows("SET enable_seqscan = off; SET jit = off")
    query = "SELECT id, g <-> 'CCO' FROM locked ORDER BY 2 LIMIT 1 FOR UPDATE"
    assert "Nearest Graphs" in plan(db, query)
    writer = Session(cluster)
    writer.rows("BEGIN; UPDATE locked SET g = 'CCN' WHERE id = 1")
    assert db.rows(query + " SKIP LOCKED") == [(2, 4)]
    with ThreadPoolExecutor() as pool:
        found = pool.submit(db.rows, query)
        wait_until(lambda: writer.rows("SELECT FROM pg_locks WHERE NOT granted"))
        writer.rows("COMMIT")
        assert found.result() == [(1, 1)]


def test_a_compared_distance_joins_through_the_index(db, oracle):
    query = "SELECT a.id, b.id FROM c a JOIN c b ON (a.g <-> b.g) {} <= 2 WHERE a.id IN (5, 50, 500) ORDER BY 1, 2"
    assert "Index Cond" in plan(db, query.format(""))
    assert db.rows(query.format("")) == oracle.rows(query.format("+ 0"))


def test_the_first_query_of_a_session_gets_its_plan(cluster, oracle):
    assert "c_ged" in plan(Session(cluster), "SELECT id FROM c WHERE g <-> (SELECT g FROM c WHERE id = 3) <= 2")


def test_an_index_on_a_distance_still_serves(db, oracle):
    db.rows(f"BEGIN; CREATE TABLE few AS TABLE c LIMIT 99; CREATE INDEX by_distance ON few (ged_approx(g, {Q}, costs => {OWN}))")
    db.rows("SET enable_seqscan = off")
    assert "by_distance" in plan(db, f"SELECT id FROM few WHERE ged_approx(g, {Q}, costs => {OWN}) <= 2")
    db.rows("ROLLBACK")


def test_a_slot_that_vacuum_gives_to_another_row_keeps_no_distance(cluster, db):
    ring, other = "'C1CCCCCCCCCCC1'", "'O1SNOSNOSNOSN1'"
    db.rows("CREATE TABLE reused (g graph, pad text) WITH (fillfactor = 10); ALTER TABLE reused ALTER pad SET STORAGE plain")
    db.rows("CREATE INDEX ON reused USING ged (g)")
    db.rows("INSERT INTO reused VALUES ('C1CCCCC1.C1CCCCC1', repeat('x', 900)), ('N1CCCCCCCCCCC1', repeat('x', 900))")
    db.rows("DELETE FROM reused WHERE g = 'C1CCCCC1.C1CCCCC1'")
    db.rows(f"BEGIN; SET LOCAL enable_seqscan = off; DECLARE near CURSOR FOR SELECT g <-> {ring} FROM reused ORDER BY 1")
    assert db.column("FETCH 1 FROM near") == [1]
    writer = Session(cluster)
    writer.rows("VACUUM (INDEX_CLEANUP on, TRUNCATE off) reused")
    writer.rows(f"INSERT INTO reused VALUES ({other})")
    assert db.rows("FETCH ALL FROM near") == []
    assert db.value(f"SELECT {other}::graph <-> {ring}") == 12
    db.rows("COMMIT")
