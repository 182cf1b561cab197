"""Joins and scoring give what plain queries give."""

import psycopg
import pytest

from regress.jobs import finish, load_compounds
from regress.workload import SMALL

UNEVEN = '{"node_del": 0.5, "node_ins": 1.5, "edge_sub": 0.3, "node_labels": {"N": {"sub": {"O": 0.2}}}}'
FREE = '{"node_sub": 0, "edge_sub": 0}'
DEVICES = ["cpu", "emulated"]


@pytest.fixture(autouse=True)
def tables(db):
    load_compounds(db, "big", SMALL[:150])
    db.rows("CREATE TABLE few AS SELECT * FROM big WHERE id % 13 = 0")
    yield
    db.rows("DROP TABLE IF EXISTS big, few, result")


def joined(db, left, right, **options):
    named = "".join(f", {name} => %s" for name in options)
    finish(db, f"ged_join(%s, %s, target => 'result'{named})", left, right, *options.values())
    rows = db.rows("SELECT * FROM result ORDER BY left_id, distance, right_id")
    db.rows("DROP TABLE result")
    return rows


def scored(db, query, **options):
    finish(db, f"ged_score(%s, 'result'{''.join(f', {name} => %s' for name in options)})", query, *options.values())
    rows = db.rows("SELECT * FROM result ORDER BY id")
    db.rows("DROP TABLE result")
    return rows


def by_query(db, distance, condition="true", k="ALL", left="few", right="big"):
    return db.rows(f"""SELECT l.id, near.* FROM {left} l, LATERAL (
        SELECT r.id, {distance} AS d FROM {right} r WHERE r.g IS NOT NULL AND {condition} ORDER BY d, id LIMIT {k}
        ) near WHERE l.g IS NOT NULL ORDER BY 1, 3, 2""")


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("costs", ["{}", UNEVEN, FREE])
@pytest.mark.parametrize("k", [None, 2])
def test_within(db, device, costs, k):
    expected = by_query(db, f"ged_exact(l.g, r.g, '{costs}')", f"ged_within(l.g, r.g, 4.5, '{costs}')", k or "ALL")
    assert len(expected) > 15
    assert joined(db, "TABLE few", "TABLE big", max_distance=4.5, k=k, costs=costs, device=device) == expected


@pytest.mark.parametrize("costs", ["{}", UNEVEN])
@pytest.mark.parametrize("threads", [1, 2])
def test_nearest(db, costs, threads):
    expected = by_query(db, f"ged_approx(l.g, r.g, costs => '{costs}')", k=5)
    assert joined(db, "TABLE few", "TABLE big ORDER BY id DESC", k=5, costs=costs, threads=threads, device="cpu") == expected


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("relative", [False, True])
@pytest.mark.parametrize("costs", ["unit", "uneven", "mces"])
def test_any_measure(db, device, relative, costs):
    costs = {"unit": "{}", "uneven": UNEVEN}.get(costs) or db.value("SELECT ged_costs('mces')::text")
    # The nearest are so near that every search finds their exact distance.
    distance = f"ged_{'relative' if relative else 'approx'}(l.g, r.g, costs => '{costs}') + 0"
    options = {"costs": costs, "relative": relative, "device": device}
    assert joined(db, "TABLE few", "TABLE big", k=3, **options) == by_query(db, distance, k=3)
    limit = 0.125 if relative else 4
    expected = by_query(db, distance, f"{distance} <= {limit}")
    assert len(expected) > 15 and joined(db, "TABLE few", "TABLE big", max_distance=limit, **options) == expected
    pairs = "SELECT id, g, 'CCO'::graph FROM few WHERE g IS NOT NULL"
    assert scored(db, pairs, **options) == db.rows(f"SELECT l.id, {distance} FROM few l, (SELECT 'CCO'::graph g) r ORDER BY 1")


@pytest.mark.parametrize("device, options", [("emulated", {}), ("cpu", {"model": "molecules"})])
def test_nearest_by_other_means(db, device, options):
    expected = by_query(db, "l.g <-> r.g", k=3)
    found = joined(db, "TABLE few", "TABLE big", k=3, device=device, **options)
    assert [(left, distance) for left, _, distance in found] == [(left, distance) for left, _, distance in expected]


@pytest.mark.parametrize("k, options", [(1, {}), (2, {"costs": UNEVEN}), (1, {"relative": True})])
def test_nearest_on_a_gpu_are_the_least_of_its_scores(db, k, options):
    """Scoring uses no filter. Each right row has a copy to tie with, and one left row is too large for the kernels."""
    left = "SELECT id, g FROM few WHERE g IS NOT NULL UNION ALL SELECT -1, repeat('C', 130)::graph"
    right = "SELECT id + shift, g FROM big, (VALUES (0), (1000)) AS copies (shift) WHERE g IS NOT NULL AND id % 13 <> 0"
    named = "".join(f", {name} => %s" for name in options)
    finish(db, f"ged_score(%s, right_query => %s, target => 'result', device => 'emulated'{named})",
           left, right, *options.values())
    expected = db.rows(f"""SELECT left_id, right_id, distance FROM (
        SELECT *, rank() OVER (PARTITION BY left_id ORDER BY distance, right_id) FROM result) AS ranked
        WHERE rank <= {k} ORDER BY left_id, rank""")
    db.rows("DROP TABLE result")
    assert len(expected) > 10 * k and joined(db, left, right, k=k, device="emulated", **options) == expected


@pytest.mark.parametrize("device", DEVICES)
def test_self_join_lists_each_pair_once(db, device):
    expected = by_query(db, "ged_exact(l.g, r.g)", "l.id < r.id AND ged_within(l.g, r.g, 3)", left="big")
    assert expected and joined(db, "TABLE big ORDER BY id DESC", None, max_distance=3, device=device) == expected


@pytest.mark.parametrize("device", DEVICES)
def test_self_join_takes_the_cheaper_direction(db, device):
    there, back = f"ged_exact(l.g, r.g, '{UNEVEN}')", f"ged_exact(r.g, l.g, '{UNEVEN}')"
    condition = f"CASE WHEN ged_within(l.g, r.g, 3, '{UNEVEN}') THEN ({there}, l.id) < ({back}, r.id) END"
    cheaper = by_query(db, there, condition, left="big")
    assert any(left > right for left, right, _ in cheaper)
    expected = sorted((min(left, right), max(left, right), distance) for left, right, distance in cheaper)
    assert sorted(joined(db, "TABLE big", None, max_distance=3, costs=UNEVEN, device=device)) == expected


def test_many_neighbours_with_long_ids_from_several_tiles(db):
    """Such ids fill a tile with 16,000 rows, and the left rows then meet the tiles in groups."""
    db.rows("""CREATE TEMP TABLE wordy AS SELECT lpad(i::text, 990, '0') COLLATE "C" AS id, repeat('C', 1 + mod(i, 40))::graph AS g
               FROM generate_series(1, 18000) i""")
    left = "SELECT i AS id, repeat('C', 1 + mod(i, 7))::graph AS g FROM generate_series(1, 130) i"
    finish(db, "ged_join(%s, 'TABLE wordy', 'long_lists', k => 1000)", left)
    # Between two chains, each further atom takes two edits.
    expected = db.rows("""SELECT l, r, d FROM generate_series(1, 130) l, LATERAL (
        SELECT r, 2 * abs(mod(l, 7) - mod(r, 40)) AS d FROM generate_series(1, 18000) r ORDER BY d, r LIMIT 1000) n ORDER BY 1, 2""")
    assert db.rows("SELECT left_id, right_id::int, distance FROM long_lists ORDER BY 1, 2") == expected


def test_max_candidates_is_refused(db):
    with pytest.raises(psycopg.errors.FeatureNotSupported):
        db.rows("SELECT ged_join('TABLE few', 'TABLE big', 'unmade', k => 3, max_candidates => 60)")


def test_self_join_never_pairs_a_row_with_itself(db):
    assert joined(db, "TABLE few", None, k=20, device="cpu") == by_query(db, "l.g <-> r.g", "l.id <> r.id", right="few")


def test_more_rows_than_one_block_or_tile(db):
    """Row i of the long side is a chain of 1 + i % 9 atoms, but for a few rings that are spread over it."""
    db.rows("CREATE TEMP TABLE shape AS SELECT n, repeat('C', n + 1)::graph AS g FROM generate_series(0, 8) n")
    long = ("SELECT i, CASE WHEN i % 23000 = 7 THEN 'N1NNNNN1' ELSE g END "
            "FROM generate_series(1, 70000) i JOIN shape ON n = i % 9")
    ring, rings = "SELECT 0, 'N1NNNNO1'::graph", [7, 23007, 46007, 69007]
    assert joined(db, ring, long, max_distance=1) == [(0, i, 1) for i in rings]
    assert joined(db, long, ring, max_distance=1) == [(i, 0, 1) for i in rings]
    for device in DEVICES:
        assert joined(db, ring, long, k=6, device=device) == [(0, i, 1) for i in rings] + [(0, 5, 7), (0, 14, 7)]
    # The digits of i % 66000 give the number of nodes with each of five labels.
    counted = """SELECT i, json_build_object('nodes', string_to_array((
        SELECT string_agg(repeat(d::text, i % 66000 / (10 ^ d)::int % 10), '') FROM generate_series(0, 4) d), NULL))::graph
        FROM generate_series(1, 66003) i"""
    assert joined(db, counted, None, max_distance=0) == [(i, i + 66000, 0) for i in (1, 2, 3)]


@pytest.mark.parametrize("options, expression", [
    ({}, "ged_approx(a, b)"),
    ({"costs": UNEVEN, "effort": 3}, f"ged_approx(a, b, costs => '{UNEVEN}', effort => 3)"),
    ({"method": "branch"}, "ged_approx(a, b, method => 'branch')"),
    ({"method": "soft"}, "ged_approx(a, b, method => 'soft')"),
    ({"measure": "soft", "costs": UNEVEN, "alpha": 5}, f"ged_soft(a, b, '{UNEVEN}', alpha => 5)"),
    ({"model": "molecules"}, "ged_approx(a, b, model => 'molecules')"),
    ({"model": "molecules", "method": "mata", "top_k": 2}, "ged_approx(a, b, 'molecules', method => 'mata', top_k => 2)"),
    ({"model": "molecules", "measure": "predict"}, "ged_predict(a, b, 'molecules')"),
    ({"measure": "exact", "costs": UNEVEN}, f"ged_exact(a, b, '{UNEVEN}')"),
])
def test_scoring(db, options, expression):
    pairs = "SELECT l.id, l.g AS a, r.g AS b FROM big l LEFT JOIN big r ON r.id = l.id + 2"
    expected = db.rows(f"SELECT id, {expression} FROM ({pairs}) p ORDER BY id")
    assert expected[-1][1] is None and scored(db, pairs, device="cpu", **options) == expected


@pytest.mark.parametrize("options, expression", [
    ({}, "ged_exact(a, b)"),
    ({"model": "molecules"}, "ged_exact(a, b)"),
    ({"model": "molecules", "method": "mata", "top_k": 2}, "ged_approx(a, b, 'molecules', method => 'mata', top_k => 2)"),
    ({"model": "molecules", "measure": "predict"}, "ged_predict(a, b, 'molecules')"),
])
def test_scoring_with_the_kernels_and_batched_inference(db, options, expression):
    pairs = "SELECT l.id, l.g AS a, r.g AS b FROM big l JOIN big r ON r.id = l.id + 2 AND l.id < 40"
    pairs += " UNION ALL VALUES (98, repeat('C', 300)::graph, 'C'::graph), (99, NULL, 'C')"
    expected = dict(db.rows(f"SELECT id, {expression} FROM ({pairs}) p"))
    assert dict(scored(db, pairs, device="emulated", **options)) == pytest.approx(expected, rel=1e-3)


def test_null_graphs_duplicate_ids_and_empty_inputs(db):
    rows = "VALUES (1, 'CC'::graph), (1, 'CC'), (2, NULL), (NULL, 'CO')"
    assert joined(db, rows, None, max_distance=1) == [(1, 1, 0), (1, None, 1), (1, None, 1)]
    nothing = "TABLE few LIMIT 0"
    for left, right in (nothing, "TABLE few"), ("TABLE few", nothing), (nothing, None):
        assert joined(db, left, right, k=1) == []
    assert scored(db, "SELECT id, g, g FROM few WHERE false") == []


@pytest.mark.parametrize("value", [
    r"E'a\tb\nc\r\\N ''; --é'::varchar(20)", r"'\N'::text", "''::text COLLATE \"C\"", "1.1::float8 / 3", "'2020-02-01'::date",
    "'-1 day -2 hours'::interval", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid", "'few'::regclass", "ARRAY[1, NULL]",
])
def test_ids_keep_their_type_and_value(db, value):
    db.rows("SET datestyle = 'SQL, DMY'; SET extra_float_digits = -5; SET intervalstyle = sql_standard")
    db.rows(f"CREATE TEMP TABLE one AS SELECT {value} AS id, 'C'::graph AS g")
    finish(db, "ged_join('TABLE one', 'TABLE one', 'result', k => 1)")
    assert db.rows("SELECT left_id = id AND right_id = id FROM result, one") == [(True,)]
    assert db.value("""SELECT count(DISTINCT (atttypid, atttypmod, attcollation)) FROM pg_attribute
                       WHERE attrelid IN ('one'::regclass, 'result'::regclass) AND attname LIKE '%id' AND attnum > 0""") == 1


@pytest.mark.parametrize("call, code, cause", [
    ("ged_join('TABLE few', NULL, 'big', k => 1)", "42P07", "already exists"),
    ("ged_join('TABLE few', NULL, 'pg_temp.t', k => 1)", "42P16", "temporary"),
    ("ged_join('TABLE few', NULL, 't; DROP TABLE big', k => 1)", "42602", "invalid name"),
    ("ged_join('TABLE few', NULL, 't')", "22023", "k, max_distance or both"),
    ("ged_join('TABLE few', k => 1)", "22023", "target must be given"),
    ("ged_join(NULL, NULL, 't', k => 1)", "22023", "left_query"),
    ("ged_join('TABLE few', NULL, 't', k => 0)", "22023", "between 1 and"),
    ("ged_join('TABLE few', NULL, 't', max_distance => 'NaN')", "22023", "max_distance"),
    ("ged_join('TABLE few', NULL, 't', k => 1, device => 'tpu')", "22023", "unknown device"),
    ("ged_join('TABLE few', NULL, 't', k => 1, costs => '{\"x\": 1}')", "22023", "unknown key"),
    ("ged_join('TABLE few', NULL, 't', k => 1, model => 'none')", "42704", "does not exist"),
    ("ged_join('SELECT g FROM few', NULL, 't', k => 1)", "42804", "2 columns"),
    ("ged_join('SELECT FROM few', NULL, 't', k => 1)", "42804", "2 columns"),
    ("ged_join('SELECT 1, ''CC''', NULL, 't', k => 1)", "42804", "must be a graph"),
    ("ged_join('TABLE few; TABLE few', NULL, 't', k => 1)", "22023", "one query"),
    ("ged_join('', NULL, 't', k => 1)", "22023", "one query"),
    ("ged_join('DELETE FROM few RETURNING *', NULL, 't', k => 1)", "0A000", "DELETE"),
    ("ged_join('SELECT ''1''::json, g FROM few', NULL, 't', k => 1)", "42883", "ordering operator"),
    ("ged_join('SELECT 1 / (id - 130), g FROM few', NULL, 't', k => 1)", "22012", "division by zero"),
    ("ged_score('SELECT repeat(''x'', 1001), g, g FROM few', 't')", "54000", "limit of 1000"),
    ("ged_score('SELECT id, g, g FROM few', 't', 'predict')", "22023", "needs a model"),
    ("ged_score('TABLE few', 't', 'predict', model => 'molecules', costs => '{\"node_sub\": 2}')", "22023", "takes no costs"),
    ("ged_score('TABLE few', 't', 'predict', model => 'molecules', top_k => 2)", "22023", "takes no top_k"),
    ("ged_score('TABLE few', 't', 'exact', method => 'branch')", "22023", "takes no method"),
    ("ged_score('TABLE few', 't', 'exact', effort => 2)", "22023", "takes no effort"),
    ("ged_score('TABLE few', 't', 'exact', model => 'molecules')", "22023", "takes no model"),
    ("ged_score('TABLE few', 't', 'soft', relative => true)", "22023", "takes no relative"),
    ("ged_score('TABLE few', 't', method => 'branch', effort => 2)", "22023", "takes no effort"),
    ("ged_score('TABLE few', 't', method => 'soft', alpha => 2)", "22023", "takes no alpha"),
    ("ged_join('TABLE few', NULL, 't', k => 1, top_k => 2)", "22023", "takes no top_k"),
    ("ged_join('TABLE few', NULL, 't', max_distance => 1, model => 'molecules')", "22023", "a model cannot be used"),
    ("ged_score('SELECT id, g, g FROM few', 't', method => 'mata')", "22023", "unknown method"),
])
def test_bad_submissions_leave_nothing_behind(db, call, code, cause):
    jobs = db.value("SELECT count(*) FROM ged_jobs")
    with pytest.raises(psycopg.Error, match=cause) as raised:
        db.rows(f"SELECT {call}")
    assert raised.value.sqlstate == code
    assert db.rows("SELECT count(*), to_regclass('t') FROM ged_jobs") == [(jobs, None)]
    assert db.value("SELECT count(*) FROM big") == 150
