"""Top-10 search in a million compounds, alone and with a parallel worker."""

from __future__ import annotations

from statistics import fmean, median

from bench.measure import Bench, connect, library_of, peak_memory, percentile, print_header, print_row, query_compounds
from scripts.session import Session

SETTINGS = ("max_parallel_workers_per_gather = 0", "max_parallel_workers_per_gather = 1")
SILDENAFIL = "CCCc1nn(C)c2c(=O)[nH]c(-c3cc(S(=O)(=O)N4CCN(C)CC4)ccc3OCC)nc12"


def nearest(db: Session, table: str, queries: list[str]) -> list[tuple[list[float], float]]:
    runs = (db.timed(f"SELECT g <-> %s AS d FROM {table} ORDER BY d LIMIT 10", query) for query in queries)
    return [([distance for distance, in rows], seconds) for rows, seconds in runs]


def measure(bench: Bench, table: str, setting: str, expected: list[list[float]]) -> None:
    db = connect(bench.cluster)
    db.rows(f"SET {setting}")
    with peak_memory(db) as peak:
        runs = nearest(db, table, query_compounds())
    assert [found for found, _ in runs] == expected
    times = [seconds for _, seconds in runs]
    shown = map(bench.peer.show, (median(times), fmean(times), percentile(times, 95), max(times)))
    print_row(table, f"`{setting}`", *shown, f"{peak.megabytes:.0f} MB")


def run(bench: Bench) -> None:
    db = connect(bench.cluster)
    built = library_of(db, 1_000_000)
    db.rows(f"CREATE TABLE inserted (LIKE {built}); CREATE INDEX ON inserted USING ged (g)")
    print_header("Building", "by", "time", "size")
    for table, statement in (("inserted", f"INSERT INTO inserted TABLE {built}"), (built, f"REINDEX TABLE {built}")):
        seconds = db.timed(statement)[1]
        print_row(statement.split()[0], f"{seconds:.1f} s", f"{db.value('SELECT pg_indexes_size(%s)', table) / 1e6:.0f} MB")
    db.rows("VACUUM ANALYZE inserted")
    db.rows("CHECKPOINT")

    expected = [found for found, _ in nearest(db, built, query_compounds())]
    print_header("Top 10", "table", "setting", "median", "mean", "95th percentile", "slowest", "peak memory")
    for setting in SETTINGS:
        measure(bench, built, setting, expected)
    measure(bench, "inserted", SETTINGS[0], expected)

    print_header("Within 30 edits of sildenafil, in 10,000 rows", "workers", "rows", "time")
    far = f"SELECT count(*) FROM {library_of(db, 10_000)} WHERE ged_within(g, %s, 30)"
    for workers in (0, 1):
        db.rows("SET max_parallel_workers_per_gather = %s", workers)
        rows, seconds = db.timed(far, SILDENAFIL)
        print_row(workers, rows[0][0], f"{seconds:.2f} s")
