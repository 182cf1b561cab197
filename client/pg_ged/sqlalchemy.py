"""The graph type for SQLAlchemy. Importing this module also lets reflection recognise graph columns."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import Any

from sqlalchemy import Boolean, Float, Integer, String, cast, func, literal
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.dialects.postgresql.base import ischema_names
from sqlalchemy.sql import ClauseElement
from sqlalchemy.types import UserDefinedType

from .graph import Graph


def is_expression(value: Any) -> bool:
    return isinstance(value, ClauseElement) or hasattr(value, "__clause_element__")


def as_graph(value: Any) -> Any:
    return value if is_expression(value) else literal(Graph.of(value), GRAPH())


def as_costs(costs: Any) -> Any:
    """A string names stored costs, such as 'mces'."""
    if isinstance(costs, str):
        return func.ged_costs(cast(costs, String))
    return costs if is_expression(costs) else cast(literal(json.dumps(dict(costs or {})), String), JSONB)


class GRAPH(UserDefinedType):
    """Takes whatever Graph.of does, and gives a Graph. The extension's schema must be on the search path."""

    cache_ok = True

    @property
    def python_type(self) -> type:
        return Graph

    def get_col_spec(self, **_: Any) -> str:
        return "graph"

    def bind_expression(self, value: Any) -> Any:
        return cast(value, self)

    def bind_processor(self, dialect: Any) -> Callable[[Any], str | None]:
        return lambda value: None if value is None else Graph.of(value).text

    def literal_processor(self, dialect: Any) -> Callable[[Any], Any]:
        quote = String().literal_processor(dialect)
        return lambda value: quote(Graph.of(value).text)

    def result_processor(self, dialect: Any, column_type: Any) -> Callable[[Any], Graph | None]:
        return lambda value: None if value is None else Graph.of(value)

    class Comparator(UserDefinedType.Comparator):
        def distance(self, query: Any, costs: Mapping[str, Any] | str | None = None, relative: bool = False) -> Any:
            """<->, by which an index can order."""
            if costs is None and not relative:
                return self.op("<->", return_type=Float)(as_graph(query))
            return self.op("<->", return_type=Float)(func.ged_query(as_graph(query), as_costs(costs), relative))

        def within(self, other: Any, max_distance: float, costs: Mapping[str, Any] | str | None = None) -> Any:
            """ged_within."""
            return func.ged_within(self.expr, as_graph(other), cast(max_distance, Float), as_costs(costs), type_=Boolean)

        def contains(self, pattern: Any, **_: Any) -> Any:
            """@>. SQLAlchemy always passes its two options for escaping text, and itself refuses any other."""
            return self.op("@>", is_comparison=True, return_type=Boolean)(as_graph(pattern))

        def contains_within(self, pattern: Any, max_edits: int) -> Any:
            """graph_contains."""
            return func.graph_contains(self.expr, as_graph(pattern), cast(max_edits, Integer), type_=Boolean)

    comparator_factory = Comparator


ischema_names["graph"] = GRAPH
