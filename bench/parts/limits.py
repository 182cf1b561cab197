"""How soon input past each limit is refused, under a memory cap."""

from __future__ import annotations

import time

from psycopg.errors import ProgramLimitExceeded

from bench.measure import Bench, connect, print_header, print_row
from scripts.limits import PAST_A_LIMIT, cap_memory
from scripts.session import Session

NEEDS_DATA = False


def seconds_to_refuse(db: Session, expression: str) -> float:
    start = time.perf_counter()
    try:
        db.rows(f"SELECT {expression}")
    except ProgramLimitExceeded:
        return time.perf_counter() - start
    raise AssertionError(f"accepted: {expression}")


def run(bench: Bench) -> None:
    db = connect(bench.cluster)
    cap_memory(db)
    print_header("Input past a limit", "the error says", "inputs", "slowest, making the input included")
    for cause, expressions in PAST_A_LIMIT.items():
        print_row(cause, len(expressions), f"{max(seconds_to_refuse(db, each) for each in expressions) * 1e3:.0f} ms")
