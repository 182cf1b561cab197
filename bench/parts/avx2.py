"""AVX2 beside AVX-512. Each query runs on both in turn, so that a machine's changing speed affects both alike."""

from __future__ import annotations

from statistics import fmean, median

from bench.measure import Bench, connect, library_of, print_header, print_row, query_compounds
from scripts.reference import PAIR_SETS
from scripts.session import Session

ROUNDS = 5


def seconds_on_each(db: Session, query: str, argument: str) -> list[float]:
    runs = []
    for instruction_set in ("avx512", "avx2"):
        db.rows("SET ged.max_simd = %s", instruction_set)
        runs.append(db.timed(query, argument))
    assert runs[0][0] == runs[1][0]
    return [seconds for _, seconds in runs]


def run(bench: Bench) -> None:
    db = connect(bench.cluster)
    if db.value("SELECT ged_simd()") != "avx512":
        print("\nThe comparison with AVX2 needs a processor with AVX-512.")
        return

    def show(work: str, wide: float, narrow: float) -> None:
        print_row(work, bench.peer.show(wide), bench.peer.show(narrow), f"{narrow / wide:.2f}")

    print_header("Instruction sets", "work", "AVX-512", "AVX2", "ratio")
    for pair_set in PAIR_SETS:
        sample = pair_set.sample(2000)
        db.rows("CREATE TABLE sample (a graph, b graph, reference float8)")
        db.copy("sample", sample)
        query = "SELECT sum(ged_approx(a, b, %s::jsonb)) FROM sample"
        rounds = [seconds_on_each(db, query, pair_set.costs) for _ in range(ROUNDS)]
        show(f"a pair of {pair_set.name}", *(median(times) / len(sample) for times in zip(*rounds)))
        db.rows("DROP TABLE sample")

    query = f"SELECT id FROM {library_of(db, 1_000_000)} ORDER BY g <-> %s LIMIT 10"
    for compound in query_compounds():  # else the first of each two would fetch the pages for the second
        db.rows(query, compound)
    searches = [seconds_on_each(db, query, compound) for compound in query_compounds()]
    wide, narrow = zip(*searches)
    show("top 10 of a million, median", median(wide), median(narrow))
    show("top 10 of a million, mean", fmean(wide), fmean(narrow))
