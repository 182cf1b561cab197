"""Graphs and edit paths as pictures, which a notebook shows by itself."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .graph import Graph
from .server import server_of

PAIR = "%s::text::{ged}.graph, %s::text::{ged}.graph, costs => %s::text::jsonb, effort => %s::float8"


@dataclass(frozen=True)
class Picture:
    """Any SVG that the server has drawn, such as a sheet of graph_grid_svg."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


class Edit(NamedTuple):
    """A row of ged_path."""

    step: int
    op: str
    a_node: int | None
    a_node2: int | None
    b_node: int | None
    b_node2: int | None
    old_label: str | None
    new_label: str | None
    cost: float


@dataclass(frozen=True)
class EditPath(Picture):
    distance: float
    edits: list[Edit]


def picture(connection: Any, graph: Any) -> Picture:
    with server_of(connection) as server:
        return Picture(server.rows("SELECT {ged}.graph_svg(%s::text::{ged}.graph)", Graph.of(graph).text)[0][0])


def edit_path(connection: Any, a: Any, b: Any, costs: Mapping[str, Any] | None = None, effort: float = 1) -> EditPath:
    """The edits from one graph to the other. Each can be whatever Graph.of takes."""
    arguments = Graph.of(a).text, Graph.of(b).text, json.dumps(dict(costs or {})), effort
    with server_of(connection) as server:
        [(svg, distance)] = server.rows(f"SELECT {{ged}}.ged_path_svg({PAIR}), {{ged}}.ged_approx({PAIR})", *arguments * 2)
        return EditPath(svg, distance, [Edit(*row) for row in server.rows(f"SELECT * FROM {{ged}}.ged_path({PAIR})", *arguments)])
