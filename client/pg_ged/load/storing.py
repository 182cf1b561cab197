"""Loading all records in one transaction."""

from __future__ import annotations

import argparse
import itertools
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

import psycopg

from ..server import Server
from . import Refusal
from .formats import FORMATS, Source
from .pieces import Piece, pieces_of
from .reading import Connection, Reader, Record, read_in_order
from .table import open_table
from .tally import Tally


def connect(options: argparse.Namespace) -> Connection:
    database = options.dbname or ""
    target = database if "=" in database or "://" in database else psycopg.conninfo.make_conninfo(dbname=options.dbname)
    given = {"host": options.host, "port": options.port, "user": options.username}
    return psycopg.connect(target, autocommit=True, client_encoding="UTF8", fallback_application_name="pg_ged_load", **given)


def check_name_item(piece: Piece, records: list[Record], title: str | None) -> None:
    """An SD file has no header, so its first records must show that the title is spelt right."""
    is_first = piece.source.format == "sdf" and piece.first_line == 1
    if is_first and title not in (None, "-") and records and not any(record.name for record in records):
        raise Refusal(f'{piece.source.shown}: none of its first {len(records)} records has the data item "{title}"')


def check_rejects(tally: Tally, most: int | None) -> None:
    if most is not None and tally.rejected > most:
        raise Refusal(f"more records were rejected than --max-rejects {most} allows")


@contextmanager
def one_transaction(writer: Connection) -> Iterator[None]:
    """Unless it commits, closing the connection rolls it back."""
    # A load that has waited for its turn must see the rows of the one before.
    writer.execute("BEGIN ISOLATION LEVEL READ COMMITTED")
    (transaction,) = writer.execute("SELECT pg_current_xact_id()::text").fetchall()[0]
    yield
    # From here on, "nothing was loaded" could be untrue.
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.SIG_IGN)
    try:
        writer.execute("COMMIT")
    except psycopg.Error:
        if not writer.broken:
            raise
        sys.exit(f"pg_ged_load: the connection broke during the commit, whose outcome is pg_xact_status('{transaction}')")


def load(options: argparse.Namespace, tally: Tally) -> None:
    sources = [Source.of(path, options.format) for path in options.files]
    pieces = itertools.chain.from_iterable(pieces_of(source, options) for source in sources)
    with ExitStack() as stack:
        writer, *others = (stack.enter_context(closing(connect(options))) for _ in range(1 + options.jobs))
        schema = Server(writer).schema
        readers = [Reader(connection, schema, options) for connection in others]
        with one_transaction(writer):
            table = open_table(writer, schema, options)
            for piece, records in stack.enter_context(closing(read_in_order(readers, pieces))):
                check_name_item(piece, records, options.name_column)
                tally.show_notice(piece)
                table.add(piece.source, records)
                tally.count(piece.source, records)
                check_rejects(tally, options.max_rejects)
                tally.show_progress(piece)
            if tally.loaded == 0:
                raise Refusal(why_nothing(tally, sources[0], options.key))
            table.finish(tally)
            check_rejects(tally, options.max_rejects)
        tally.erase_progress()


def why_nothing(tally: Tally, source: Source, key: str | None) -> str:
    if tally.rejected == 0:
        return "the input holds no record"
    if FORMATS[source.format].has_header:
        return "every record was rejected: check --format and --smiles-column" + (", and --key" if key else "")
    return "every record was rejected"
