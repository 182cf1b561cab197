"""graph_from_columns gives back the rows that it was made from."""

import json
import random
import uuid

import psycopg
import pytest

PROPERTIES = [None, {}, {"n": 1, "x": 0.5}, {"text": "é", "flag": True, "none": None},
              {"list": [1, {"a": [None]}], "o": {"k": 2}}]
KEYS = {"text": str, "varchar(9)": "key {}".format, "uuid": lambda i: str(uuid.UUID(int=i)), "int": lambda i: 7 - i,
        "smallint": lambda i: -i - 1, "bigint": lambda i: 2**60 + i}


@pytest.mark.parametrize("key_type", KEYS)
def test_rows_come_back(db, key_type):
    rng = random.Random(10)
    keys = [KEYS[key_type](i) for i in range(30)]
    nodes = [(key, rng.choice("ab"), rng.choice(PROPERTIES)) for key in keys]
    edges = [(u, v, rng.choice("xy"), rng.choice(PROPERTIES)) for u in keys for v in keys if rng.random() < 0.1]
    db.rows(f"CREATE TEMP TABLE n (k {key_type}, l text, p jsonb)")
    db.rows(f"CREATE TEMP TABLE e (s {key_type}, t {key_type}, l text, p jsonb)")
    for table, rows in ("n", nodes), ("e", edges):
        db.copy(table, [(*row[:-1], None if row[-1] is None else json.dumps(row[-1])) for row in rows])
    graph = db.value("""SELECT graph_to_json(graph_from_columns(k, s, t, n.l, e.l, n.p, e.p, directed => true))
                        FROM (SELECT array_agg(k) k, array_agg(l) l, array_agg(p) p FROM n) n,
                             (SELECT array_agg(s) s, array_agg(t) t, array_agg(l) l, array_agg(p) p FROM e) e""")

    def kept(properties):
        return {name: value for name, value in (properties or {}).items() if value is not None}

    assert graph["directed"] and graph["nodes"] == [{"id": key, "label": label, **kept(p)} for key, label, p in nodes]
    assert len(graph["links"]) == len(edges)
    assert all({"source": u, "target": v, "label": label, **kept(p)} in graph["links"] for u, v, label, p in edges)


def test_what_can_be_left_out(db):
    assert db.value("SELECT graph_from_columns(NULL::text[], NULL, NULL)") is None
    assert db.rows("""SELECT * FROM graph_nodes(graph_from_columns('{a,b}', NULL, NULL,
                      node_properties => ARRAY['{"id": 5, "label": "x"}', NULL]::jsonb[]))""") == [
        (0, "", "a", {"id_": 5, "label_": "x"}), (1, "", "b", {})]
    assert db.value("SELECT graph_edge_count(graph_from_columns('{5,6}'::int[], '{5}'::bigint[], '{6}'::smallint[]))") == 1


def test_parallel_edges(db):
    count = "graph_edge_count(graph_from_columns('{{a,b}}', '{{a,a,a}}', '{{b,b,b}}', edge_labels => '{{x,x,y}}'{}))".format
    assert db.rows(f"SELECT {count('')}, {count(', multigraph => true')}, {count(', merge_parallel => true')}") == [(2, 3, 1)]


@pytest.mark.parametrize("arguments, cause", [
    ("'{a,a}', NULL, NULL", "two nodes have the id"),
    ("'{a}', '{a}', '{b}'", "not declared"),
    ("'{a,NULL}', NULL, NULL", "node_ids has a NULL"),
    ("'{1.5}'::numeric[], NULL, NULL", "integers, text or uuids"),
    ("'{a}', NULL, NULL, node_properties => '{1}'", "JSON object"),
    ("'{a}', NULL, NULL, node_properties => '{[]}'", "JSON object"),
    ("'{a}', NULL, NULL, node_properties => '{NULL,NULL}'", "node_properties has 2 elements"),
    ("'{a}', '{a}', '{a}', edge_properties => '{}'", "edge_properties has 0 elements"),
    ("'{a}', NULL, NULL, '{x,y}'", "node_labels has 2"),
])
def test_refusals(db, arguments, cause):
    with pytest.raises(psycopg.DataError, match=cause):
        db.rows(f"SELECT graph_from_columns({arguments})")
