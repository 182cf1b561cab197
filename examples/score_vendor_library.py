"""Scores a vendor's library, and a design built in NetworkX, against the table catalogue.

usage: python3 score_vendor_library.py FILE.smi, with the PG* variables naming the database
"""

from __future__ import annotations

import sys
import uuid
from pathlib import Path
from typing import Any

import networkx
import psycopg
from psycopg import sql
from psycopg.types.json import Jsonb

Connection = psycopg.Connection[tuple[Any, ...]]

# Swapping one heteroatom for another counts as half an edit.
COSTS = Jsonb({"node_labels": {"N": {"sub": {"O": 0.5, "S": 0.5}}, "O": {"sub": {"S": 0.5}}}})


def own_design() -> networkx.Graph:
    """Thiosalicylic acid."""
    graph = networkx.Graph()
    graph.add_nodes_from([*range(6), "carboxyl"], element="C")
    graph.add_nodes_from(["oxo", "hydroxy"], element="O")
    graph.add_node("thiol", element="S")
    networkx.add_cycle(graph, range(6), order="ar")
    graph.add_edges_from([(0, "carboxyl"), ("carboxyl", "hydroxy"), (1, "thiol")], order=1)
    graph.add_edge("carboxyl", "oxo", order=2)
    return graph


def stage(db: Connection, library: Path) -> None:
    db.execute(
        "CREATE TEMP TABLE offer AS SELECT name, graph AS g, error FROM graphs_from_smi(%s, parent => true)",
        [library.read_text(encoding="utf-8")],
    )
    db.execute(
        "INSERT INTO offer VALUES ('design', graph_from_json(%s, node_label => 'element', edge_label => 'order'))",
        [Jsonb(networkx.node_link_data(own_design()))],
    )
    for name, error in db.execute("SELECT name, error FROM offer WHERE error IS NOT NULL"):
        print(f"{name} is left out: {error}")


def run_job(db: Connection, submission: str, *arguments: object) -> None:
    """The connection is in autocommit mode: a job starts only when its transaction has committed."""
    (job,) = db.execute(submission, arguments).fetchall()[0]
    db.execute("CALL ged_wait(%s)", [job])


def report(db: Connection, matches: str, scores: str) -> None:
    run_job(db, "SELECT ged_join('SELECT name, g FROM offer', 'SELECT id, g FROM catalogue', %s, k => 1)", matches)
    pairs = sql.SQL("SELECT left_id, o.g, c.g FROM {} JOIN offer o ON o.name = left_id JOIN catalogue c ON c.id = right_id")
    query = pairs.format(sql.Identifier(matches)).as_string(db)
    run_job(db, "SELECT ged_score(%s, %s, measure => 'exact', costs => %s)", query, scores, COSTS)
    results = sql.SQL(
        """SELECT left_id, c.name, m.distance, s.distance, graph_to_json(c.g)
           FROM {} m JOIN {} s ON s.id = left_id JOIN catalogue c ON c.id = right_id ORDER BY s.distance, left_id"""
    )
    for name, nearest, edits, score, data in db.execute(results.format(sql.Identifier(matches), sql.Identifier(scores))):
        # NetworkX before 3.4 reads "links", and later ones "edges".
        rings = len(networkx.cycle_basis(networkx.node_link_graph({**data, "edges": data["links"]})))
        print(f"{name}: nearest {nearest} (rings: {rings}), edits {edits:g}, score {score:g}")


def main(library: Path) -> None:
    # Background workers cannot write to temporary tables.
    matches, scores = (f"{kind}_{uuid.uuid4().hex}" for kind in ("matches", "scores"))
    with psycopg.connect(autocommit=True) as db:
        stage(db, library)
        try:
            report(db, matches, scores)
        finally:
            db.execute(sql.SQL("DROP TABLE IF EXISTS {}, {}").format(sql.Identifier(matches), sql.Identifier(scores)))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
