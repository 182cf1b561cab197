"""The GPU's code beside the CPU's. The emulated device gives the values that a GPU would, and its time shows their work."""

from __future__ import annotations

import time

from bench.measure import Bench, connect, print_header, print_row
from scripts.reference import PAIR_SETS, graphs, table
from scripts.session import Session

MOST_PAIRS = 1000


def run_on_both(db: Session, submit: str, *parameters: object) -> list[str]:
    """Fills the tables on_emulated and on_cpu with one thread each, and returns their times and the ratio."""
    seconds = []
    for device in ("emulated", "cpu"):
        start = time.perf_counter()
        job = db.value(f"SELECT {submit}, target => 'on_{device}', device => '{device}', threads => 1)", *parameters)
        db.rows("CALL ged_wait(%s)", job)
        seconds.append(time.perf_counter() - start)
    return [*(f"{time_taken:.2f} s" for time_taken in seconds), f"{seconds[0] / seconds[1]:.1f}"]


def compare_searches(db: Session) -> None:
    print_header("GPU search, emulated", "set", "pairs", "mean excess", "the CPU's", "better", "worse",
                 "time", "the CPU's", "ratio")
    for pair_set in PAIR_SETS:
        db.rows("CREATE TABLE listed (id int, a graph, b graph, reference float8)")
        db.copy("listed", [(i, *pair) for i, pair in enumerate(pair_set.sample(MOST_PAIRS))])
        times = run_on_both(db, "ged_score('SELECT id, a, b FROM listed', costs => %s", pair_set.costs)
        [(pairs, excess, cpu_excess, better, worse)] = db.rows(
            """SELECT count(*), avg(gpu.distance - reference), avg(cpu.distance - reference),
                      count(*) FILTER (WHERE gpu.distance < cpu.distance), count(*) FILTER (WHERE gpu.distance > cpu.distance)
               FROM listed JOIN on_emulated AS gpu USING (id) JOIN on_cpu AS cpu USING (id)"""
        )
        print_row(pair_set.name, pairs, f"{excess:z.3f}", f"{cpu_excess:z.3f}", better, worse, *times)
        db.rows("DROP TABLE listed, on_emulated, on_cpu")


def compare_joins(db: Session) -> None:
    db.rows("CREATE TABLE library (id int, g graph)")
    db.copy("library", graphs("nci").items())
    queries = [int(name) for name in {row[0] for row in table("search/nci_top10")}]
    db.rows("CREATE TABLE probes AS SELECT * FROM library WHERE id = ANY (%s)", queries)
    print_header("GPU joins of 100 compounds with NCI, emulated", "join", "sum of distances", "the CPU's",
                 "time", "the CPU's", "ratio")
    for terms in ("k => 10", "max_distance => 7"):
        times = run_on_both(db, f"ged_join('TABLE probes', 'TABLE library', {terms}")
        print_row(terms, *(f"{db.value(f'SELECT sum(distance) FROM on_{device}'):.0f}" for device in ("emulated", "cpu")), *times)
        db.rows("DROP TABLE on_emulated, on_cpu")


def run(bench: Bench) -> None:
    db = connect(bench.cluster)
    compare_searches(db)
    compare_joins(db)
