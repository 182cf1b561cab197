"""The readers against what RDKit and NetworkX write, and against hostile documents."""

import json
import random
from pathlib import Path

import networkx
import psycopg
import pytest
from rdkit import Chem, RDLogger

from regress.jobs import add_costs
from regress.workload import TANGLE, children_of
from scripts.session import Session

NCI = Path("/usr/share/RDKit/Data/NCI/first_5K.smi")
RDLogger.DisableLog("rdApp.*")


@pytest.mark.parametrize("hydrogens", [False, True])
def test_one_molecule_in_every_notation(db, hydrogens):
    # With aromatic bonds, these have Kekulé structures without their hydrogens, or with one in the wrong place.
    tautomers = ["Nc1ccc2[nH]c(=S)[nH]c2c1", "CNc1ncnc2[nH]ccc12", "O=c1[nH]cnc2[nH]c(-c3cc[nH]n3)nc12"]
    parsed = ((smiles, Chem.MolFromSmiles(smiles)) for smiles in NCI.read_text().split()[::150] + tautomers)
    rows = [
        (smiles, Chem.MolToMolBlock(spelling, forceV3000=v3000, kekulize=kekulize))
        for smiles, molecule in parsed
        if molecule
        for spelling in (molecule, Chem.AddHs(molecule))
        for v3000, kekulize in ((False, True), (True, True), (False, hydrogens))
    ]
    db.rows("CREATE TEMP TABLE spellings (smiles text, molblock text)")
    db.copy("spellings", rows)
    query = """SELECT smiles FROM spellings
               WHERE NOT ged_within(graph_from_smiles(smiles, %s, true), graph_from_molblock(molblock, %s, true), 0)"""
    assert len(rows) > 300
    assert db.column(query, hydrogens, hydrogens) == []


@pytest.mark.parametrize("seed", range(3))
def test_what_networkx_writes(db, seed):
    graph = networkx.relabel_nodes(networkx.gnm_random_graph(30, 60, seed), lambda node: (node % 5, f"n{node}"))
    values = ["a <b> & 'c'", "Zoë", 2.5, 7, True]
    texts = ["a <b> & 'c'", "Zoë", "2.5", "7", "true"]
    place = {node: number for number, node in enumerate(graph)}
    networkx.set_node_attributes(graph, {node: values[place[node] % 5] for node in graph}, "label")
    networkx.set_edge_attributes(graph, 3.0, "weight")
    edges = sorted([*sorted((place[u], place[v])), "3"] for u, v in graph.edges)
    expected = {"nodes": [texts[number % 5] for number in range(30)], "edges": edges}
    for function, text in (
        ("graph_from_json", json.dumps(networkx.node_link_data(graph))),
        ("graph_from_graphml", "\n".join(networkx.generate_graphml(graph))),
    ):
        assert json.loads(db.value(f"SELECT graph_strip({function}(%s, edge_label => 'weight'))", text)) == expected
    db.value("SELECT graph_from_graphml(%s)", text)
    assert 'only "weight", so it is left unlabelled' in db.notices[-1]


def test_xml_reads_no_other_file(cluster, db):
    secret = cluster.data / "secret.dtd"
    secret.write_text('<!ENTITY inner "secret">')
    node = '<node id="a"><attr name="label"><string>&inner;</string></attr></node>'
    body = f'<gxl><graph edgemode="undirected">{node}</graph></gxl>'
    with pytest.raises(psycopg.DataError, match="entities, which are never expanded"):
        db.value("SELECT graph_from_gxl(%s)", f'<!DOCTYPE gxl [<!ENTITY inner SYSTEM "{secret.as_uri()}">]>{body}')
    assert "secret" not in db.value("SELECT graph_from_gxl(%s)", f'<!DOCTYPE gxl SYSTEM "{secret.as_uri()}">{body}')


def test_deep_xml(db):
    nested = "repeat('<a>', %s) || repeat('</a>', %s)"
    document = f"""'<graphml><key id="y" yfiles.type="g"/><graph><node id="1"><data key="y">' || {nested}
                   || '</data></node></graph></graphml>'"""
    for depth in (30_000, 500_000):
        assert db.value(f"SELECT graph_node_count(graph_from_graphml({document}))", depth, depth) == 1


def test_other_database_encoding(cluster, db):
    db.rows("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    latin = Session(cluster, "latin")
    latin.rows("CREATE EXTENSION pg_ged")
    assert latin.rows("SELECT name, properties FROM graphs_from_smi('smiles né clé\nC é à', name_column => 'né')") == [
        ("é", {"smiles": "C", "clé": "à"})
    ]
    readings = """graph_from_json('{"nodes": [{"é": "ü"}], "links": []}', 'é'), graph_from_arrays('{ü}', NULL, NULL),
        graph_from_gspan('v 0 ü'), graph_from_gxl('<gxl><graph edgemode="undirected"><node id="ü"/></graph></gxl>', 'id')"""
    assert latin.column(f"SELECT label FROM unnest(ARRAY[{readings}]) g, graph_nodes(g)") == ["ü"] * 4
    assert ">ü<" in latin.value("SELECT ged_path_svg(graph_from_gspan('v 0 ü'), 'C')")


def test_sql_ascii_database(cluster, db):
    db.rows("CREATE DATABASE bytes ENCODING SQL_ASCII TEMPLATE template0")
    raw = Session(cluster, "bytes")
    raw.rows("CREATE EXTENSION pg_ged")
    assert raw.value("SELECT %s::graph::text::jsonb", '{"nodes": ["é", "\\u6f22"]}') == {"nodes": ["é", "漢"], "edges": []}
    add_costs(raw, "learned", 1, node_labels={"é": {"sub": {"C": 0.5}}})
    assert raw.value("SELECT ged_exact(%s, 'C', ged_costs('learned'))", '{"nodes": ["é"]}') == 0.5


@pytest.mark.parametrize(
    "call",
    [
        f"graphs_from_smi('{TANGLE}')",
        "graphs_from_smi(repeat(E'c1ccccc1\\n', 1000000))",
        "graphs_from_gspan(repeat(E't\\n', 10000000))",
        "graph_from_gxl('<gxl><graph>' || repeat('<a/>', 10000000) || '</graph></gxl>')",
    ],
)
def test_readers_can_be_cancelled(db, call):
    db.rows("SET statement_timeout = 200")
    with pytest.raises(psycopg.errors.QueryCanceled):
        db.rows(f"SELECT count(*) FROM {call}")
    assert children_of(db) == []


def mutated(rng, text, pieces):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(pieces) + text[at + rng.randint(0, 3):]
    return text


def test_damaged_molblocks_fail_one_by_one(db):
    rng = random.Random(1)
    molecule = Chem.MolFromSmiles("[13CH3][C@H](c1cc[nH]c1)[N+](=O)[O-] |&1:1|")
    blocks = [Chem.MolToMolBlock(molecule), Chem.MolToMolBlock(Chem.MolFromSmiles("c1ccncc1[O-]"), kekulize=False)]
    pieces = ["", " ", "0", "4", "9", "999", "-1", "*", "\n", "=(", "\nM  STY  1   1 SUP\n", "\nM  ALS   1  1 T N   \n"]
    text = "".join(mutated(rng, rng.choice(blocks), pieces) + "\n$$$$\n" for _ in range(1500))
    ((read, refused),) = db.rows("SELECT count(graph), count(error) FROM graphs_from_sdf(%s)", text)
    assert read + refused == 1500 and min(read, refused) > 100


def test_damaged_node_link_documents(db):
    rng = random.Random(1)
    keys = ["id", "label", "source", "target", "nodes", "links", "directed", "x"]

    def damaged(value):
        if rng.random() < 0.05:
            return rng.choice([None, 1, 2.5, "é", True, [], {}, [value], {rng.choice(keys): value}])
        if isinstance(value, dict):
            return {key: damaged(item) for key, item in value.items()}
        return [damaged(item) for item in value] if isinstance(value, list) else value

    document = {"nodes": [{"id": 1, "label": "C"}, {"id": [2, "b"]}], "links": [{"source": 1, "target": [2, "b"], "label": 1}]}
    outcomes = set()
    for _ in range(500):
        try:
            outcomes.add(db.value("SELECT graph_node_count(graph_from_json(%s)) >= 0", json.dumps(damaged(document))))
        except psycopg.errors.InvalidTextRepresentation:
            outcomes.add(False)
    assert outcomes == {True, False}
