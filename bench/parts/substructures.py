"""Substructure search in 200,000 compounds, exactly and within some edits."""

from __future__ import annotations

from statistics import median

from bench.measure import Bench, connect, library_of, print_header, print_row
from scripts.reference import DATA

ROWS = 200_000


def run(bench: Bench) -> None:
    db, peer = connect(bench.cluster), bench.peer
    query = f"SELECT count(*) FROM {library_of(db, ROWS)} WHERE graph_contains(g, %s, %s)"
    patterns = [line.split()[0] for line in (DATA / "search" / "contains.tsv").read_text().splitlines()[1:]]
    print_header(f"graph_contains, {len(patterns)} patterns", "`max_edits`", "median matches", "median", "slowest")
    for edits in (0, 1, 2):
        runs = [db.timed(query, pattern, edits) for pattern in patterns]
        times = [seconds for _, seconds in runs]
        print_row(edits, f"{median(rows[0][0] for rows, _ in runs):,.0f}", peer.show(median(times)), peer.show(max(times)))
