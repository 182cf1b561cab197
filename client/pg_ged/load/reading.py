"""Turning pieces into records, on several connections at once."""

from __future__ import annotations

import argparse
import itertools
import re
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

from . import Refusal
from .formats import ATTRIBUTE_OPTIONS, FORMATS, TABLE_OPTIONS, TUDATASET_OPTIONS, Format
from .pieces import Piece

Connection = psycopg.Connection[tuple[Any, ...]]
MOST_TITLE_LINES = 100


@dataclass
class Record:
    line: int
    name: str | None
    properties: bytes
    graph: bytes | None
    error: str | None


def in_own_terms(message: str) -> str:
    """The server's message, with this program's options in place of SQL's."""
    message = message.replace("edge_labels => false", "--no-edge-labels").replace("pass hydrogens => false", "drop --hydrogens")
    message = message.replace("strict => false", "--no-strict").replace("leave edge_labels out", "--no-edge-labels")
    names = "|".join(TABLE_OPTIONS + ATTRIBUTE_OPTIONS + TUDATASET_OPTIONS)
    return re.sub(rf"\b({names}) =>( true)?", lambda found: "--" + found[1].replace("_", "-"), message)


def message_of(error: psycopg.Error) -> str:
    parts = (error.diag.message_primary or str(error).strip(), error.diag.message_detail, error.diag.message_hint)
    return in_own_terms(". ".join(part.rstrip(".") for part in parts if part))


class Reader:
    """A connection that turns pieces into records. It writes nothing."""

    def __init__(self, connection: Connection, schema: str, options: argparse.Namespace) -> None:
        self.connection, self.schema, self.options = connection, schema, options
        self.notices: list[str] = []
        connection.add_notice_handler(lambda notice: self.notices.append(notice.message_primary or ""))

    def query(self, form: Format, companions: Iterable[str]) -> sql.Composed:
        names = [name for name in form.options if getattr(self.options, name) is not None] + list(companions)
        arguments = [sql.SQL("{} => {}").format(sql.Identifier(name), sql.Placeholder(name)) for name in names]
        content = sql.SQL("%(text)s::text::jsonb" if form is FORMATS["json"] else "%(text)s::text")
        call = sql.SQL("{}({})").format(sql.Identifier(self.schema, form.function), sql.SQL(", ").join([content, *arguments]))
        send = sql.Identifier(self.schema, "graph_send")
        if form.can_cut is None:
            return sql.SQL("SELECT 1, %(name)s::text, jsonb_send('{{}}'), {}({}), NULL::text").format(send, call)
        item = "properties ->> %(name_column)s::text"
        if self.options.name_column == "title":
            # An SD record's title is either that property or its name.
            item = f"coalesce({item}, name)"
        name = sql.SQL(item if self.names_by_item(form) else "name")
        return sql.SQL("SELECT line, {}, jsonb_send(properties), {}(graph), error FROM {}").format(name, send, call)

    def names_by_item(self, form: Format) -> bool:
        return form is FORMATS["sdf"] and self.options.name_column is not None

    def rows_of(self, piece: Piece, text: str) -> list[tuple[Any, ...]]:
        values = {**vars(self.options), **piece.companions, "text": text, "name": Path(piece.source.shown).stem}
        return self.connection.execute(self.query(FORMATS[piece.source.format], piece.companions), values, binary=True).fetchall()

    def is_header(self, piece: Piece, line: str) -> bool:
        """By itself, a header gives no record, or an error about its titles. Any other line gives one record."""
        try:
            return not self.rows_of(piece, line)
        except psycopg.DataError:
            return True

    def check_no_title(self, piece: Piece, records: list[Record]) -> None:
        """Lines above a header hide it, and the columns would lose their names."""
        for record in itertools.takewhile(lambda record: record.graph is None, records[:MOST_TITLE_LINES]):
            line = piece.text.split("\n")[record.line - piece.first_line]
            if self.options.smiles_column is None and self.is_header(piece, line):
                raise Refusal(f"{piece.source.shown}: the header seems to be line {record.line}: pass --skip {record.line - 1}")

    def read(self, piece: Piece) -> list[Record]:
        form, name = FORMATS[piece.source.format], Path(piece.source.shown).stem
        self.notices = []
        try:
            rows = self.rows_of(piece, piece.header + piece.text)
        except (psycopg.DataError, psycopg.errors.ProgramLimitExceeded, psycopg.errors.StatementTooComplex) as error:
            if form.can_cut:
                raise Refusal(f"{piece.source.shown}: {message_of(error)}") from None
            return [Record(1, name, b"", None, message_of(error))]
        piece.notices = [] if self.names_by_item(form) else list(self.notices)
        repeated = piece.header.count("\n")
        records = [Record(line - repeated + piece.first_line - 1, *rest) for line, *rest in rows if line > repeated]
        if form.has_header and not piece.header:
            self.check_no_title(piece, records)
        return records


def read_in_order(readers: list[Reader], pieces: Iterable[Piece]) -> Generator[tuple[Piece, list[Record]], None, None]:
    """Keeps each reader two pieces ahead at most, which bounds the memory."""
    waiting: deque[tuple[Piece, Future[list[Record]]]] = deque()
    threads = [ThreadPoolExecutor(1) for _ in readers]
    try:
        for piece, (reader, thread) in zip(pieces, itertools.cycle(zip(readers, threads))):
            waiting.append((piece, thread.submit(reader.read, piece)))
            if len(waiting) == 2 * len(readers):
                yield waiting[0][0], waiting[0][1].result()
                waiting.popleft()
        yield from ((piece, future.result()) for piece, future in waiting)
    finally:
        for reader, thread in zip(readers, threads):
            thread.shutdown(wait=False, cancel_futures=True)
            if reader.connection.info.transaction_status == psycopg.pq.TransactionStatus.ACTIVE:
                reader.connection.cancel()
            thread.shutdown()
