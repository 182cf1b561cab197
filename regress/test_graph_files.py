"""GML, GEXF and TUDataset files give the graphs that NetworkX wrote, or reads from them."""

import json
import random

import networkx as nx
import psycopg
import pytest

from scripts.reference import DATA

WRITERS = {"gml": nx.generate_gml, "gexf": nx.generate_gexf}


def same_graph(db, call, text, graph):
    return db.value(f"SELECT graph_hash({call}) = graph_hash(%s)", text, json.dumps(nx.node_link_data(graph)))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("form", WRITERS)
def test_what_networkx_writes(db, form, directed):
    rng = random.Random(1)
    graph = nx.gnm_random_graph(9, 14, seed=1, directed=directed)
    graph.add_edge(3, 3)
    for node, attributes in graph.nodes(data=True):
        attributes.update(kind=rng.choice(["Zoë", 'a "b" & c', "&#233; &amp;", "中"]), **({"x": node / 4} if node % 2 else {}))
    for *_, attributes in graph.edges(data=True):
        attributes.update(label=rng.choice("ab"), weight=rng.choice([1, 2.5]))
    text = "\n".join(WRITERS[form](graph))
    for node, attributes in graph.nodes(data=True):
        attributes.update(label=attributes.pop("kind"), label_=str(node))
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        assert same_graph(db, f"graph_from_{form}(%s, node_label => 'kind')", saved, graph)


@pytest.mark.parametrize("form", WRITERS)
def test_parallel_edges_are_kept(db, form):
    text = "\n".join(WRITERS[form](nx.MultiGraph([(0, 1), (0, 1)])))
    assert db.value(f"SELECT graph_edge_count(graph_from_{form}(%s))", text) == 2
    assert db.value(f"SELECT graph_edge_count(graph_from_{form}(%s, merge_parallel => true))", text) == 1


def test_gexf_defaults_and_mutual_edges(db):
    text = """<gexf><graph defaultedgetype="directed">
      <attributes class="node"><attribute id="0" title="n" type="integer"><default>7</default></attribute></attributes>
      <nodes><node id="a" label="A"><position x="1.5" y="2"/></node><node id="b" label="B"/></nodes>
      <edges><edge source="a" target="b" type="mutual"/><edge source="b" target="b" weight="3"/></edges></graph></gexf>"""
    graph = nx.DiGraph([("a", "b", {"weight": 1}), ("b", "a", {"weight": 1}), ("b", "b", {"weight": 3})])
    graph.add_nodes_from([("a", {"label": "A", "n": 7, "x": 1.5, "y": 2}), ("b", {"label": "B", "n": 7})])
    assert same_graph(db, "graph_from_gexf(%s)", text, graph)


def test_gml_tells_what_it_leaves_out(db):
    db.value("SELECT graph_from_gml(%s)", 'graph [ node [ id 1 label "a" graphics [ x 1 ] ] ]')
    assert "graphics" in db.notices[-1]


def test_damaged_gml_gets_errors(db):
    rng, text = random.Random(1), "\n".join(nx.generate_gml(nx.path_graph(["é", "b", "c"])))
    outcomes = set()
    for _ in range(300):
        at = rng.randrange(len(text))
        damaged = text[:at] + rng.choice(["", "[", "]", '"', "&#", " id 1 ", "-", "1e999"]) + text[at + rng.randrange(4):]
        try:
            outcomes.add(type(db.value("SELECT graph_from_gml(%s)", damaged)))
        except psycopg.Error as error:
            outcomes.add(error.sqlstate)
    assert outcomes == {str, "22P02"}


def test_tudataset(db):
    query = """SELECT line, name, properties, graph::text::jsonb FROM graphs_from_tudataset(E'1, 3\r\n3, 1\r\n', E'1\n2\n1\n',
               E'0\n1\n2', E'5\n5', E'1\n-1', node_attributes => E'0.5, 1\n0, 0\n2,3')"""
    nodes = [{"label": "0", "a1": 0.5, "a2": 1}, {"label": "2", "a1": 2, "a2": 3}]
    assert db.rows(query) == [
        (1, "1", {"label": "1"}, {"nodes": nodes, "edges": [[0, 1, "5"]]}),
        (2, "2", {"label": "-1"}, {"nodes": [{"label": "1", "a1": 0, "a2": 0}], "edges": []}),
    ]
    assert "only one way" in db.value("SELECT error FROM graphs_from_tudataset('1, 2', E'1\n1')")
    assert db.value("SELECT graph_is_directed(graph) FROM graphs_from_tudataset('1, 2', E'1\n1', directed => true)")


@pytest.mark.parametrize(
    "files, cause",
    [
        (("1, 2", "1\n2", ""), "joins two graphs"),
        (("0, 1", "1\n1", ""), "from 1 to 2"),
        (("1, 1", "1\n1", "7"), "1 lines, but there are 2"),
        (("", "1\n1", ""), "A is empty"),
    ],
)
def test_files_that_do_not_fit(db, files, cause):
    with pytest.raises(psycopg.DataError, match=cause):
        db.rows("SELECT graphs_from_tudataset(%s, %s, %s)", *files)


@pytest.mark.skipif(not (DATA / "exports").exists(), reason="needs the benchmark data")
@pytest.mark.parametrize("name, size", [("karate.gml", (34, 78)), ("LesMiserables.gexf", (77, 254))])
def test_published_networks(db, name, size):
    query = f"SELECT graph_node_count(g), graph_edge_count(g) FROM graph_from_{name.split('.')[1]}(%s) AS g"
    assert db.rows(query, (DATA / "exports" / name).read_text()) == [size]
