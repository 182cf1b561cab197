"""The host's side of jobs on a GPU, with a mock GPU whose kernels take no time. It shows how fast a host can feed one."""

from __future__ import annotations

import os
import random
import time
from contextlib import suppress
from pathlib import Path

from bench.measure import Bench, connect, print_header, print_row
from gpu.molecules import library
from scripts.mock_gpu import mock_gpu
from scripts.session import Session

NEEDS_DATA = False
GRAPHS = 40_000
PAIRS = 2_000_000
BY_ID = "ged_score('TABLE compounds', pairs => 'SELECT a, b FROM ends'"
JOBS = {
    # This one also pays for the first use of the server's buffers and WAL files.
    "pairs by id, as a server's first job": BY_ID,
    "pairs by id": BY_ID,
    "rows of two graphs": "ged_score('TABLE listed'",
    "all pairs of 2,000": "ged_score('SELECT * FROM compounds WHERE id < 2000'",
    "self-join of 40,000": "ged_join('TABLE compounds', max_distance => 4",
}


def processor_seconds(task: str) -> float:
    fields = Path(f"/proc/{task}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def follow(db: Session, job: int) -> dict[str, float]:
    """Samples the processor time of the worker, of the engine's own thread and of the whole engine, until the job ends."""
    seconds = {"worker": 0.0, "thread": 0.0, "engine": 0.0}
    while rows := db.rows("SELECT worker_pid FROM ged_job_queue WHERE id = %s AND state IN ('queued', 'running')", job):
        worker = rows[0][0]
        # Either process may not have started yet, or have just ended.
        with suppress(OSError, ValueError):
            seconds["worker"] = processor_seconds(worker)
            engine = int(Path(f"/proc/{worker}/task/{worker}/children").read_text())
            seconds |= {"thread": processor_seconds(f"{engine}/task/{engine}"), "engine": processor_seconds(str(engine))}
        time.sleep(0.02)
    return seconds


def measure(db: Session, name: str, submit: str) -> None:
    backend = db.value("SELECT pg_backend_pid()")
    start, before = time.perf_counter(), processor_seconds(backend)
    job = db.value(f"SELECT {submit}, target => 'result', device => 'cuda')")
    freezing = processor_seconds(backend) - before
    used = follow(db, job)
    db.rows("CALL ged_wait(%s)", job)
    elapsed = time.perf_counter() - start
    rows = db.value("SELECT rows_written FROM ged_jobs WHERE id = %s", job)
    serial = freezing + used["worker"] + used["thread"]
    parts = (elapsed, used["engine"] - used["thread"], freezing, used["worker"], used["thread"])
    print_row(name, f"{rows:,}", *(f"{part:.2f} s" for part in parts), f"{serial * 1e6 / rows:.2f} s" if rows else "")
    db.rows("DROP TABLE result; CHECKPOINT")


def run(bench: Bench) -> None:
    db, rng = connect(bench.cluster), random.Random(1)
    db.rows("CREATE TABLE compounds (id int, g graph); CREATE TABLE ends (id int, a int, b int)")
    db.copy("compounds", enumerate(library(GRAPHS, seed=1)))
    db.copy("ends", ((i, rng.randrange(GRAPHS), rng.randrange(GRAPHS)) for i in range(PAIRS)))
    db.rows("""CREATE TABLE listed AS SELECT ends.id, x.g AS a, y.g AS b
               FROM ends JOIN compounds x ON x.id = ends.a JOIN compounds y ON y.id = ends.b""")
    db.rows("VACUUM ANALYZE")
    db.rows("CHECKPOINT")
    print_header("The host's side of a GPU job", "job", "rows", "elapsed", "on all cores", "freezing", "worker",
                 "engine's thread", "serial, for a million rows")
    with mock_gpu(bench.cluster, "instant"):
        for name, submit in JOBS.items():
            measure(db, name, submit)
