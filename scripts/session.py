"""A connection to a throw-away cluster, for the tests and the benchmarks."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from typing import Any

import psycopg

from scripts.cluster import Cluster


class Session:
    """Parameters are bound in the client, so that they work in any statement, and in several at once."""

    def __init__(self, cluster: Cluster, database: str = "postgres") -> None:
        self.cluster = cluster
        self.connection = psycopg.connect(
            host=cluster.host, hostaddr="", port=cluster.port, dbname=database, user="postgres", client_encoding="UTF8",
            autocommit=True, prepare_threshold=None,
        )
        self.cursor = psycopg.ClientCursor(self.connection)
        notices: list[str] = []
        self.notices = notices
        self.connection.add_notice_handler(lambda notice: notices.append(notice.message_primary or ""))

    def rows(self, query: str, *parameters: object) -> list[Any]:
        """Those of the last statement."""
        self.cursor.execute(query, parameters or None)
        while self.cursor.nextset():
            pass
        return self.cursor.fetchall() if self.cursor.description is not None else []

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *parameters)]

    def value(self, query: str, *parameters: object) -> Any:
        return self.column(query, *parameters)[0]

    def timed(self, query: str, *parameters: object) -> tuple[list[Any], float]:
        start = time.perf_counter()
        return self.rows(query, *parameters), time.perf_counter() - start

    def copy(self, table: str, records: Iterable[Sequence[object]]) -> None:
        with self.cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for record in records:
                copy.write_row([None if value is None else str(value) for value in record])

    def copy_in(self, statement: str, data: bytes | str) -> None:
        with self.cursor.copy(statement) as copy:
            copy.write(data)

    def copy_out(self, statement: str) -> bytes:
        with self.cursor.copy(statement) as copy:
            return b"".join(copy)
