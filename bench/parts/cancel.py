"""How late a statement_timeout stops the heaviest calls, and how much memory they take."""

from __future__ import annotations

import time

from psycopg.errors import QueryCanceled

from bench.measure import Bench, connect, peak_memory, print_header, print_row
from scripts.reference import random_graph
from scripts.session import Session

NEEDS_DATA = False
# Nodes, edges, distinct labels and their length.
SHAPES = {
    "60 nodes, dense": (60, 800, 1, 1),
    "1,200 nodes, sparse": (1200, 1500, 3, 1),
    "4,096 nodes, 262,144 edges": (4096, 262_144, 1, 1),
    "the same, with distinct 255-byte labels": (4096, 262_144, 10**9, 255),
}
CALLS = [
    "ged_approx(a, b, effort => 1000)",
    "ged_approx(a, b, method => 'branch')",
    "ged_exact(a, b, '{\"edge_del\": 0.1234567}')",
    "(SELECT count(*) FROM ged_path(a, b, effort => 0))",
    "graph_node_count(ged_apply(a, b, ARRAY(SELECT node FROM graph_nodes(a))))",
    "graph_contains(a, b, 1)",
    "graph_node_count(graph_canonical(a))",
    "graph_node_count(a::text::graph)",
    "graph_to_json(a) IS NULL",
]
TIMEOUTS_MS = (5, 20, 45, 80, 130, 200, 300, 450, 700, 1000, 1500)


def worst_delay(db: Session, query: str) -> float:
    worst = 0.0
    for timeout in TIMEOUTS_MS:
        start = time.perf_counter()
        try:
            db.rows(f"SET LOCAL statement_timeout = {timeout}; {query}")
            finished = True
        except QueryCanceled:
            finished = False
        worst = max(worst, (time.perf_counter() - start) * 1e3 - timeout)
        if finished:
            break
    return worst


def run(bench: Bench) -> None:
    db = connect(bench.cluster)
    print_header("Cancellation", "input", "longest delay", "in", "peak memory")
    db.rows("SET jit = off; CREATE TABLE heavy (a graph, b graph)")
    for name, (nodes, edges, labels, length) in SHAPES.items():
        db.rows("TRUNCATE heavy")
        db.copy("heavy", [[random_graph(nodes, edges, seed, labels, length) for seed in (1, 2)]])
        with peak_memory(db) as peak:
            delay, call = max((worst_delay(db, f"SELECT {call} FROM heavy"), call) for call in CALLS)
        print_row(name, f"{delay:.0f} ms", f"`{call}`", f"{peak.megabytes:.0f} MB")
    with peak_memory(db) as peak:
        delay = worst_delay(db, "SELECT count(try_graph(repeat('C1CC1', i))) FROM generate_series(1, 1300) i")
    print_row("SMILES of up to 1,300 rings", f"{delay:.0f} ms", "`try_graph`", f"{peak.megabytes:.0f} MB")
