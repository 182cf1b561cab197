"""Substructure search in 200,000 compounds, exactly and within some edits."""

from __future__ import annotations

import lzma
from statistics import median

from bench.measure import Bench, connect, print_header, print_row
from scripts.reference import DATA

ROWS = 200_000
QUERY = "SELECT count(*) FROM library WHERE graph_contains(g, %s, %s)"


def run(bench: Bench) -> None:
    db, peer = connect(bench.cluster), bench.peer
    smiles = lzma.decompress((DATA / "molecules" / "million.smi.xz").read_bytes()).decode().split()
    db.rows("CREATE TABLE library (id int, g graph)")
    db.copy("library", enumerate(smiles[:ROWS]))
    db.rows("CREATE INDEX ON library USING ged (g)")
    db.rows("VACUUM ANALYZE library")
    patterns = [line.split()[0] for line in (DATA / "search" / "contains.tsv").read_text().splitlines()[1:]]
    print_header(f"graph_contains, {len(patterns)} patterns", "`max_edits`", "median matches", "median", "slowest")
    for edits in (0, 1, 2):
        runs = [db.timed(QUERY, pattern, edits) for pattern in patterns]
        times = [seconds for _, seconds in runs]
        print_row(edits, f"{median(rows[0][0] for rows, _ in runs):,.0f}", peer.show(median(times)), peer.show(max(times)))
