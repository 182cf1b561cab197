"""Top-10 search in 200,000 compounds under each measure and in each natural form, and MCES against its reference."""

from __future__ import annotations

from statistics import fmean, median

from bench.measure import Bench, connect, library_of, print_header, print_row, query_compounds
from bench.peer import Peer
from scripts.reference import table
from scripts.session import Session

ROWS = 200_000
QUERIES = 20
OWN_COSTS = """'{"node_sub": 1.5, "node_labels": {"F": {"sub": {"Cl": 0.25, "Br": 0.25}}, "Cl": {"sub": {"Br": 0.25}}},
                 "edge_labels": {"ar": {"del": 2, "ins": 2}}}'"""
NEVER = """'{"node_labels": {"N": {"del": 1000000, "ins": 1000000}}}'"""
SEARCHES = {
    "unit costs": "FROM compounds ORDER BY g <-> {q}",
    "relative": "FROM compounds ORDER BY g <-> ged_query({q}, relative => true)",
    "costs with label tables": "FROM compounds ORDER BY g <-> ged_query({q}, {own})",
    "nitrogen is never removed": "FROM compounds ORDER BY g <-> ged_query({q}, {never})",
    "MCES": "FROM compounds ORDER BY g <-> ged_query({q}, ged_costs('mces'))",
    "ties broken by id": "FROM compounds ORDER BY g <-> {q}, id",
    "a filter that passes 5 rows": "FROM compounds WHERE mod(id, 40000) = 0 ORDER BY g <-> {q}",
    "without an index": "FROM unindexed ORDER BY g <-> {q}",
}


def measure_searches(db: Session, peer: Peer) -> None:
    library = library_of(db, ROWS)
    db.rows(f"CREATE VIEW compounds AS TABLE {library}; CREATE TABLE unindexed AS TABLE {library}")
    db.rows("VACUUM ANALYZE unindexed")
    queries = query_compounds()[:QUERIES]
    print_header(f"Top 10 of {ROWS:,}, {QUERIES} queries", "search", "median", "mean")
    for name, search in SEARCHES.items():
        times = [db.timed(f"SELECT id {search.format(q='%s', own=OWN_COSTS, never=NEVER)} LIMIT 10", q)[1] for q in queries]
        print_row(name, peer.show(median(times)), peer.show(fmean(times)))


def measure_mces(db: Session, peer: Peer) -> None:
    db.rows("CREATE TABLE mces (a graph, b graph, reference text)")
    db.copy("mces", table("pairs/mces"))
    rows, seconds = db.timed("""SELECT reference, CASE WHEN ged_within(a, b, 10, costs) THEN ged_exact(a, b, costs) END
                                FROM mces, ged_costs('mces') AS costs""")
    right = sum(found == (None if reference == ">10" else float(reference)) for reference, found in rows)
    print_header("MCES up to 10", "pairs", "equal to the reference", "time per pair")
    print_row(len(rows), right, peer.show(seconds / len(rows)))


def run(bench: Bench) -> None:
    db = connect(bench.cluster)
    measure_searches(db, bench.peer)
    measure_mces(db, bench.peer)
