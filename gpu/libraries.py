"""The sets of compounds that gpu/check works on, as tables of its server."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence

from gpu.psql import sql


def copy_into(table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
    lines = "".join("\t".join(map(str, row)) + "\n" for row in rows)
    sql(f"CREATE TABLE {table} ({columns});\nCOPY {table} FROM STDIN;\n{lines}\\.\nVACUUM ANALYZE {table}")


def load_library(name: str, graphs: Sequence[object], pairs: int, sampled_pairs: int) -> None:
    """Makes NAME (id, g), with ids from 0; NAME_ends (id, a, b), random pairs of ids; and NAME_sample (id, a, b, ga, gb)."""
    rng = random.Random(1)
    copy_into(name, "id int, g graph", enumerate(graphs))
    ends = ((i, rng.randrange(len(graphs)), rng.randrange(len(graphs))) for i in range(pairs))
    copy_into(f"{name}_ends", "id int, a int, b int", ends)
    sql(
        f"""CREATE VIEW {name}_pairs AS SELECT ends.*, x.g AS ga, y.g AS gb
              FROM {name}_ends AS ends JOIN {name} x ON x.id = ends.a JOIN {name} y ON y.id = ends.b;
            CREATE TABLE {name}_sample AS SELECT * FROM {name}_pairs WHERE id < {sampled_pairs}; CHECKPOINT"""
    )


def compounds(name: str, first: int, count: int) -> str:
    return f"'SELECT id, g FROM {name} WHERE id BETWEEN {first} AND {first + count - 1}'"


def by_id(name: str, table: str = "ends") -> str:
    """The arguments of ged_score for the random pairs, or their sample."""
    return f"'TABLE {name}', pairs => 'SELECT a, b FROM {name}_{table}'"
