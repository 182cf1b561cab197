"""A connection to a throw-away cluster, for the tests and the benchmarks."""

from __future__ import annotations

import csv
import io
import time
from collections.abc import Iterable, Sequence
from typing import Any

import psycopg2

from scripts.cluster import Cluster


class Session:
    def __init__(self, cluster: Cluster, database: str = "postgres") -> None:
        self.cluster = cluster
        self.connection = psycopg2.connect(
            host=cluster.host, hostaddr="", port=cluster.port, dbname=database, user="postgres", client_encoding="UTF8"
        )
        self.connection.autocommit = True
        self.cursor = self.connection.cursor()

    def rows(self, query: str, *parameters: object) -> list[Any]:
        self.cursor.execute(query, parameters or None)
        return list(self.cursor.fetchall()) if self.cursor.description is not None else []

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *parameters)]

    def value(self, query: str, *parameters: object) -> Any:
        return self.column(query, *parameters)[0]

    def timed(self, query: str, *parameters: object) -> tuple[list[Any], float]:
        start = time.perf_counter()
        return self.rows(query, *parameters), time.perf_counter() - start

    def copy(self, table: str, records: Iterable[Sequence[object]]) -> None:
        text = io.StringIO()
        csv.writer(text).writerows(records)
        text.seek(0)
        self.cursor.copy_expert(f"COPY {table} FROM STDIN CSV", text)
