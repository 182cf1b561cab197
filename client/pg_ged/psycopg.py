"""The graph type for psycopg 3."""

from __future__ import annotations

from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from psycopg.rows import tuple_row
from psycopg.types import TypeInfo

from .graph import Graph
from .server import NotInstalled

# Not by its name, so that the extension's schema need not be on the search path.
TYPE_QUERY = """SELECT t.oid, typarray FROM pg_type t JOIN pg_extension ON typnamespace = extnamespace
                WHERE extname = 'pg_ged' AND typname = 'graph'"""
# psycopg takes a class by its name, so neither library has to be installed. Subclasses are covered.
FOREIGN_CLASSES = ("networkx.classes.graph.Graph", "rdkit.Chem.rdchem.Mol")


def encoding_of(adapter: Dumper | Loader) -> str:
    return adapter.connection.info.encoding if adapter.connection else "utf-8"


class GraphLoader(Loader):
    def load(self, data: Buffer) -> Graph:
        return Graph(bytes(data).decode(encoding_of(self)))


class GraphDumper(Dumper):
    def dump(self, value: Any) -> bytes:
        return Graph.of(value).text.encode(encoding_of(self))


def register_type(connection: psycopg.BaseConnection[Any], oids: tuple[Any, ...] | None) -> None:
    if oids is None:
        raise NotInstalled(connection.info.dbname)
    TypeInfo("graph", *oids).register(connection)
    connection.adapters.register_loader(oids[0], GraphLoader)
    dumper = type("GraphDumper", (GraphDumper,), {"oid": oids[0]})
    kinds: list[type | str] = [*FOREIGN_CLASSES, Graph]
    for kind in kinds:
        connection.adapters.register_dumper(kind, dumper)


def register_graph(connection: psycopg.Connection[Any]) -> None:
    """From now on, graphs come out as Graph, and NetworkX graphs and RDKit molecules can be parameters."""
    with connection.transaction(), connection.cursor(row_factory=tuple_row) as cursor:
        register_type(connection, cursor.execute(TYPE_QUERY).fetchone())


async def register_graph_async(connection: psycopg.AsyncConnection[Any]) -> None:
    async with connection.transaction(), connection.cursor(row_factory=tuple_row) as cursor:
        await cursor.execute(TYPE_QUERY)
        register_type(connection, await cursor.fetchone())
