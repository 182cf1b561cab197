"""Scores a vendor's library, and a design built in NetworkX, against the table catalogue.

usage: python3 score_vendor_library.py FILE.smi, with the PG* variables naming the database
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import networkx
import psycopg
from psycopg.types.json import Jsonb

from pg_ged import Graph, wait
from pg_ged.psycopg import register_graph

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
    db.execute("INSERT INTO offer VALUES ('design', %s)", [Graph.from_networkx(own_design(), "element", "order")])
    for name, error in db.execute("SELECT name, error FROM offer WHERE error IS NOT NULL"):
        print(f"{name} is left out: {error}")


def run_job(db: Connection, submission: str, *arguments: object) -> None:
    """The connection is in autocommit mode: a job starts only when its transaction has committed."""
    (job,) = db.execute(submission, arguments).fetchall()[0]
    wait(db, job)


def report(db: Connection) -> None:
    sides = "SELECT name, g FROM offer", "SELECT id, g FROM catalogue"
    run_job(db, "SELECT ged_join(%s, %s, 'vendor_matches', k => 1, if_exists => 'replace')", *sides)
    run_job(
        db,
        """SELECT ged_score(%s, 'vendor_scores', right_query => %s, pairs => 'SELECT left_id, right_id FROM vendor_matches',
                            measure => 'exact', costs => %s, if_exists => 'replace')""",
        *sides,
        COSTS,
    )
    results = """SELECT left_id, c.name, m.distance, s.distance, c.g
                 FROM vendor_matches m JOIN vendor_scores s USING (left_id, right_id) JOIN catalogue c ON c.id = right_id
                 ORDER BY s.distance, left_id"""
    for name, nearest, edits, score, graph in db.execute(results):
        rings = len(networkx.cycle_basis(graph.to_networkx()))
        print(f"{name}: nearest {nearest} (rings: {rings}), edits {edits:g}, score {score:g}")


def main(library: Path) -> None:
    with psycopg.connect(autocommit=True) as db:
        register_graph(db)
        stage(db, library)
        report(db)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
