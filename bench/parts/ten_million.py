"""How the index grows: the million beside ten million, made of it and nine copies with a random edit each."""

from __future__ import annotations

from statistics import fmean, median

from bench.measure import Bench, connect, library_of, peak_memory, percentile, print_header, print_row, query_compounds
from bench.parts.million import nearest

# This relabels one of a graph's first twelve carbons.
COPIES = """CREATE UNLOGGED TABLE copies AS
SELECT id * 10 + copy AS id,
       CASE WHEN copy = 0 THEN g
            ELSE regexp_replace(text, '"C"', (ARRAY['"N"', '"O"', '"S"'])[1 + abs(hashint4(-id * 10 - copy)) % 3],
                                1, 1 + abs(hashint4(id * 10 + copy)) % 12)::graph END AS g
FROM (SELECT id, g, g::text AS text FROM {} OFFSET 0) AS given, generate_series(0, 9) AS copy"""


def run(bench: Bench) -> None:
    db = connect(bench.cluster)
    library = library_of(db, 1_000_000)
    db.rows("SET max_parallel_workers_per_gather = 2; SET min_parallel_table_scan_size = 0; SET parallel_tuple_cost = 0")
    db.rows(COPIES.format(library))
    db.rows(f"CREATE UNLOGGED TABLE originals AS TABLE {library}")
    print_header("Growth", "rows", "CREATE INDEX", "size", "median top 10", "mean", "95th percentile", "peak memory")
    for table in ("originals", "copies"):
        db = connect(bench.cluster)
        building = db.timed(f"CREATE INDEX ON {table} USING ged (g)")[1]
        db.rows(f"ANALYZE {table}")
        db.rows("CHECKPOINT")
        with peak_memory(db) as peak:
            times = [seconds for _, seconds in nearest(db, table, query_compounds())]
        rows, size = db.rows(f"SELECT count(*), pg_indexes_size('{table}') FROM {table}")[0]
        shown = map(bench.peer.show, (median(times), fmean(times), percentile(times, 95)))
        print_row(f"{rows:,}", f"{building:.1f} s", f"{size / 1e6:.0f} MB", *shown, f"{peak.megabytes:.0f} MB")
