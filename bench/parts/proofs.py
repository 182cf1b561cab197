"""How many of the IAM pairs ged_exact proves in a second each."""

from __future__ import annotations

from contextlib import suppress
from statistics import median

from psycopg.errors import QueryCanceled

from bench.measure import Bench, connect, print_header, print_row
from scripts.reference import PAIR_SETS

PAIRS = 40


def run(bench: Bench) -> None:
    db = connect(bench.cluster)
    db.rows("SET statement_timeout = '1s'")
    print_header("Proofs", "set", "pairs", "proved in 1 s", "equal to the published optimum", "their median time")
    for pair_set in (pair_set for pair_set in PAIR_SETS if pair_set.name.startswith("iam_")):
        proofs = []
        for a, b, reference in pair_set.sample(PAIRS):
            with suppress(QueryCanceled):
                rows, seconds = db.timed("SELECT ged_exact(%s, %s, %s)", str(a), str(b), pair_set.costs)
                proofs.append((abs(rows[0][0] - float(reference)) < 1e-6, seconds))
        right, times = zip(*proofs)
        print_row(pair_set.name, PAIRS, len(proofs), sum(right), bench.peer.show(median(times)))
