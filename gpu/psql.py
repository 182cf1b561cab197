"""Queries and jobs through psql, on the server that the PG* variables name. A GPU host may have no driver for Python."""

from __future__ import annotations

import json
import subprocess
import time
from dataclasses import dataclass

# So that one stuck job leaves time for the other steps.
STATEMENT_SECONDS = 150
SETTINGS = f"SET statement_timeout = '{STATEMENT_SECONDS}s'; SET max_parallel_workers_per_gather = 0; SET jit = off;"


class Failure(Exception):
    pass


def sql(script: str) -> str:
    command = ["psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"]
    done = subprocess.run(command, input=f"{SETTINGS}\n{script}", text=True, capture_output=True, check=False)
    if done.returncode != 0:
        raise Failure("\n".join(line for line in done.stderr.splitlines() if "NOTICE" not in line))
    return done.stdout.strip()


def seconds_of(script: str) -> float:
    start = time.perf_counter()
    sql(script)
    return time.perf_counter() - start


@dataclass
class Job:
    seconds: float  # from submitting it to its last committed row
    stages: dict[str, float]


def run_job(function: str, arguments: str, device: str, asked: str | None = None) -> Job:
    """Fails unless the job runs on the device. It asks for that one, unless `asked` names another."""
    start = time.perf_counter()
    try:
        shown = sql(
            f"SELECT {function}({arguments}, device => '{asked or device}') AS job \\gset\n"
            "CALL ged_wait(:job);\n"
            "SELECT json_build_array(device, cpu_reason, seconds) FROM ged_jobs WHERE id = :job"
        )
    except Failure:
        sql("SELECT ged_cancel(id) FROM ged_jobs WHERE state IN ('queued', 'running')")
        raise
    ran_on, reason, stages = json.loads(shown)
    if ran_on != device:
        raise Failure(f"{function} ran on {ran_on}, not on {device}: {reason}")
    return Job(time.perf_counter() - start, stages)


def differing_rows(table: str, other: str) -> int:
    difference = f"(TABLE {table} EXCEPT ALL TABLE {other}) UNION ALL (TABLE {other} EXCEPT ALL TABLE {table})"
    return int(sql(f"SELECT count(*) FROM ({difference}) AS differing"))
