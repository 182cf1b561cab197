"""ged_score over sets of graphs, for all their pairs or for pairs by id, gives what plain queries give."""

import psycopg
import pytest

from regress.jobs import finish, load_compounds
from regress.workload import SMALL
from scripts.session import Session

UNEVEN = '{"node_del": 0.5, "node_ins": 1.5}'


@pytest.fixture(scope="module", autouse=True)
def tables(cluster):
    db = Session(cluster)
    load_compounds(db, "few", SMALL[:12] + ["not a molecule"])
    db.rows("CREATE TABLE other AS SELECT 'other ' || id AS name, g FROM few WHERE id > 8")
    # Between chains of m and n atoms the distance is 2 |m - n|.
    db.rows("CREATE TABLE chain AS SELECT n, repeat('C', n + 1)::graph AS g FROM generate_series(0, 2) n")


def submit(db, query, **options):
    db.rows("DROP TABLE IF EXISTS result")
    finish(db, f"ged_score(%s, 'result'{''.join(f', {name} => %s' for name in options)})", query, *options.values())


def check_result_is(db, expected):
    assert db.value(f"SELECT count(*) FROM ({expected}) e") > 0
    assert not db.rows(f"(TABLE result EXCEPT ALL ({expected})) UNION ALL (({expected}) EXCEPT ALL TABLE result) LIMIT 5")


@pytest.mark.parametrize("options, distance", [
    ({"costs": UNEVEN, "device": "cpu"}, f"ged_approx(l.g, r.g, costs => '{UNEVEN}')"),
    ({"costs": UNEVEN, "device": "emulated"}, f"ged_exact(l.g, r.g, '{UNEVEN}')"),
    ({"relative": True, "device": "emulated"}, "ged_relative(l.g, r.g)"),
    ({"measure": "predict", "model": "molecules", "device": "cpu"}, "ged_predict(l.g, r.g, 'molecules')"),
])
def test_each_form(db, options, distance):
    submit(db, "TABLE few ORDER BY id DESC", **options)
    check_result_is(db, f"SELECT l.id, r.id, {distance} FROM few l JOIN few r ON l.id < r.id")
    submit(db, "TABLE few", right_query="TABLE other", **options)
    check_result_is(db, f"SELECT l.id, r.name, {distance} FROM few l, other r")
    submit(db, "TABLE few", pairs="SELECT id, 14 - id FROM few", **options)
    check_result_is(db, f"SELECT l.id, r.id, {distance} FROM few l JOIN few r ON r.id = 14 - l.id")
    submit(db, "TABLE few", right_query="TABLE other", pairs="SELECT 2, name FROM other", **options)
    check_result_is(db, f"SELECT l.id, r.name, {distance} FROM few l, other r WHERE l.id = 2")
    assert db.rows("SELECT left_id, right_id, distance FROM result") == db.rows("TABLE result")


def test_sets_of_several_chunks(db):
    """Long ids fill a chunk with 260 rows."""
    rows = "SELECT lpad(i::text, 990, '0') AS id, g, n FROM generate_series(1, {}) i JOIN chain ON n = i % 3"
    for left, right in (2, 600), (600, 2):
        submit(db, f"SELECT id, g FROM ({rows.format(left)}) t", right_query=f"SELECT id, g FROM ({rows.format(right)}) t")
        check_result_is(db, f"SELECT l.id, r.id, 2 * abs(l.n - r.n) FROM ({rows.format(left)}) l, ({rows.format(right)}) r")
    # These graphs fill one with about 30 rows.
    wide = """SELECT i, CASE WHEN i % 7 > 0 THEN (SELECT json_build_object('nodes', json_agg(repeat('x', 240) || j))::graph
                                                   FROM generate_series(1, 40 + i % 3) j) END FROM generate_series(1, 90) i"""
    submit(db, wide, method="branch")
    check_result_is(db, """SELECT l, r, CASE WHEN l % 7 > 0 AND r % 7 > 0 THEN abs(l % 3 - r % 3) END
                           FROM generate_series(1, 90) l, generate_series(l + 1, 90) r""")


def test_pairs_repeat_and_have_nulls(db):
    submit(db, "TABLE chain UNION ALL VALUES (NULL::int, 'N'::graph), (NULL, 'O'), (7, NULL)",
           pairs="VALUES (0, 2), (0, 2), (1, 1), (NULL, 1), (2, NULL), (7, 0)")
    check_result_is(db, "VALUES (0, 2, 4), (0, 2, 4), (1, 1, 0), (NULL, 1, NULL), (2, NULL, NULL), (7, 0, NULL)")


@pytest.mark.parametrize("of_graph, of_pair", [
    ("n", "n::bigint"), ("n::bigint", "n::smallint"), ("n * 1.0", "n * 1.000"), ("(n || E'\\t')::varchar(5)", "n || E'\\t'"),
    ("md5(n::text)::uuid", "md5(n::text)::uuid"), ("ARRAY[n, 1]", "ARRAY[n, 1]"), ("n * interval '1 day'", "n * interval '24 h'"),
])
def test_ids_are_equal_as_in_a_join(db, of_graph, of_pair):
    ids = f"(SELECT n, {of_pair} AS id FROM chain)"
    submit(db, f"SELECT {of_graph}, g FROM chain", pairs=f"SELECT l.id, r.id FROM {ids} l, {ids} r")
    ids = f"(SELECT n, {of_graph} AS id FROM chain)"
    check_result_is(db, f"SELECT l.id, r.id, 2 * abs(l.n - r.n) FROM {ids} l, {ids} r")


def test_empty_sets(db):
    nothing = "TABLE few LIMIT 0"
    for query, options in [(nothing, {}), ("TABLE few LIMIT 1", {}), (nothing, {"right_query": "TABLE few"}),
                           ("TABLE few", {"right_query": nothing}), (nothing, {"pairs": "SELECT 1, 1 WHERE false"})]:
        submit(db, query, **options)
        assert not db.rows("TABLE result")


def test_given_pairs_with_more_graphs_than_are_shared(db):
    """Each of the first graphs is different and takes 50 kB, so the later ones do not fit in 32 MB."""
    db.rows("""CREATE TEMP TABLE heavy AS
               SELECT i, json_build_object('nodes', json_agg(repeat('x', 240) || i || ' ' || j))::graph AS g
               FROM generate_series(1, 720) i, generate_series(1, 200) j GROUP BY i""")
    submit(db, "SELECT i, g, repeat('C', 1 + i % 2)::graph FROM heavy", method="branch")
    check_result_is(db, "SELECT i, 200 + i % 2 FROM heavy")


@pytest.mark.parametrize("arguments, code, cause", [
    ("'TABLE few', pairs => 'VALUES (1, 99)'", "23503", 'id "99", which is not among the graphs'),
    ("'SELECT id / 2, g FROM few', pairs => 'VALUES (1, 2)'", "23505", 'more than one graph has the id "1"'),
    ("'TABLE few', pairs => 'VALUES (1, ''2'')'", "42804", "type text cannot be looked up among ids of type integer"),
    ("'SELECT to_json(id), g FROM few', pairs => 'VALUES (1, 2)'", "42804", "type json cannot be looked up"),
    ("'TABLE few', pairs => 'VALUES (1, 2, 3)'", "42804", r"2 columns \(an id, an id\)"),
    ("'SELECT id, g, g FROM few', pairs => 'VALUES (1, 2)'", "42804", r"2 columns \(an id, a graph\)"),
    ("'SELECT g, id FROM few'", "42804", "must be a graph"),
    ("'TABLE few', pairs => ''", "22023", "one query"),
    ("'TABLE few', pairs => 'SELECT 1, 1 / (id - 5) * 0 + 1 FROM few'", "22012", "division by zero"),
])
def test_bad_submissions_leave_nothing_behind(db, arguments, code, cause):
    with pytest.raises(psycopg.Error, match=cause) as raised:
        db.rows(f"SELECT ged_score({arguments}, target => 't')")
    assert raised.value.sqlstate == code
    assert db.rows("SELECT count(*), to_regclass('t') FROM ged_job_input") == [(0, None)]
