"""Near pairs and searches in syntax trees, control flow and dependencies, and smatch on meaning graphs."""

from __future__ import annotations

import json
import lzma
from statistics import fmean, median

from bench.measure import Bench, connect, print_header, print_row
from bench.peer import Peer
from scripts.reference import DATA, table
from scripts.session import Session

QUERIES = 15
SMATCH_COSTS = json.dumps({"node_sub": 2, "edge_sub": 2, "node_labels": {"@": {"del": 0, "ins": 0}}})


def lines_of(name: str) -> list[str]:
    return lzma.decompress((DATA / "graphs" / f"{name}.jsonl.xz").read_bytes()).decode().splitlines()


def measure_set(db: Session, peer: Peer, name: str) -> None:
    db.rows(f"CREATE TABLE {name} (id int, g graph)")
    db.copy(name, enumerate(lines_of(name)))
    db.rows(f"CREATE INDEX ON {name} USING ged (g)")
    db.rows(f"VACUUM ANALYZE {name}")
    _, joining = db.timed(f"""CREATE TABLE {name}_near AS SELECT a.id, b.id AS other, a.g AS a, b.g AS b
        FROM {name} a JOIN {name} b ON ged_within(b.g, a.g, 5) AND a.id < b.id WHERE graph_node_count(a.g) > 20""")
    db.rows(f"DELETE FROM {name}_near WHERE ged_within(a, b, 0)")
    found, comparing = db.timed(f"SELECT a <-> b FROM {name}_near ORDER BY id, other")
    exact = db.rows(f"SELECT ged_exact(a, b) FROM {name}_near ORDER BY id, other")
    queries = db.column(f"""SELECT g::text FROM {name} WHERE graph_node_count(g) BETWEEN 41 AND 160
                            ORDER BY md5(id::text) LIMIT {QUERIES}""")
    times = [db.timed(f"SELECT id FROM {name} ORDER BY g <-> %s LIMIT 10", query)[1] for query in queries]
    print_row(name, db.value(f"SELECT count(*) FROM {name}"), peer.show(joining), len(exact),
              sum(value != truth for value, truth in zip(found, exact)), peer.show(comparing / len(exact)),
              peer.show(median(times)), peer.show(max(times)))


def measure_smatch(db: Session, peer: Peer) -> None:
    named = {json.loads(line)["graph"]["name"]: line for line in lines_of("amr")}
    db.rows("CREATE TABLE meanings (a graph, b graph, optimum float8)")
    db.copy("meanings", [(named[a], named[b], optimum) for a, b, optimum, *_ in table("pairs/amr")])
    print_header("Meaning graphs", "function", "pairs", "at the optimum", "time per pair")
    for function in ("ged_approx", "ged_exact"):
        rows, seconds = db.timed(f"SELECT {function}(a, b, costs => %s) = optimum FROM meanings", SMATCH_COSTS)
        print_row(function, len(rows), f"{fmean(is_optimal for is_optimal, in rows):.1%}", peer.show(seconds / len(rows)))


def run(bench: Bench) -> None:
    db = connect(bench.cluster)
    print_header("Joins of graphs of over 20 nodes, and queries of 41 to 160", "set", "rows", "self-join within 5",
                 "pairs at 1 to 5", "<-> too high", "time per pair", "top 10, median", "slowest")
    for name in ("ast", "flow", "depends"):
        measure_set(db, bench.peer, name)
    measure_smatch(db, bench.peer)
