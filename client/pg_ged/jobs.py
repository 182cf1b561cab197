"""Waiting for a background job."""

from __future__ import annotations

import time
from typing import Any

from .server import server_of

# In either case the job would never be seen to move.
CANNOT_SEE_PROGRESS = """SELECT pg_current_xact_id_if_assigned() IS NOT NULL,
                                current_setting('transaction_isolation') <> 'read committed'"""
BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


def wait(connection: Any, job: int, progress: bool = True) -> int:
    """Waits until the job is done, with a progress bar, and returns the number of rows that it wrote.

    A job that fails raises its own error. Interrupting the wait does not stop the job.
    """
    from tqdm.auto import tqdm

    with server_of(connection) as server, tqdm(desc=f"job {job}", total=1, bar_format=BAR, disable=not progress) as bar:
        is_in_transaction = server.connection.info.transaction_status != 0
        has_written, keeps_snapshot = server.rows(CANNOT_SEE_PROGRESS)[0]
        if is_in_transaction and (has_written or keeps_snapshot):
            raise RuntimeError("commit before you wait: a job starts only when the transaction that submitted it has committed")
        pause = 0.01
        while found := server.rows("SELECT state, progress, rows_written FROM {ged}.ged_jobs WHERE id = %s", job):
            [(state, share, rows)] = found
            bar.set_postfix_str(f"{state}, {rows:,} rows", refresh=False)
            bar.update(share - bar.n)
            if state not in ("queued", "running"):
                break
            time.sleep(pause)
            pause = min(0.5, pause * 1.2)
        # It knows the error of every other ending.
        server.rows("CALL {ged}.ged_wait(%s::bigint)", job)
        return int(rows)
