"""Times A*-BMao (Chang et al.), the exact solver that pg_ged is measured beside."""

from __future__ import annotations

import re
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from scripts.reference import PAIR_SETS, Graph


def as_gspan(graphs: Iterable[Graph]) -> str:
    lines = []
    for number, graph in enumerate(graphs):
        lines.append(f"t # {number}")
        lines += [f"v {node} {label}" for node, label in enumerate(graph.nodes)]
        lines += [f"e {low} {high} {label}" for low, high, label in graph.edges]
    return "\n".join(lines) + "\n"


@dataclass
class Peer:
    program: Path | None

    def seconds(self, database: Iterable[Graph], queries: Iterable[Graph], *options: str) -> float:
        """The time that the peer reports, which leaves out reading the files."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "database").write_text(as_gspan(database))
            Path(folder, "queries").write_text(as_gspan(queries))
            command = [str(self.program), "-d", f"{folder}/database", "-q", f"{folder}/queries", "-l", "BMao", *options]
            output = subprocess.run(command, text=True, capture_output=True, check=True).stdout
        return int(re.findall(r"Total time: ([\d,]+)", output)[0].replace(",", "")) / 1e6

    def seconds_per_pair(self, pairs: list[tuple[Graph, Graph, float]]) -> float:
        return self.seconds((pair[0] for pair in pairs), (pair[1] for pair in pairs), "-m", "pair") / len(pairs)

    @cached_property
    def yardstick(self) -> float:
        return self.seconds_per_pair(PAIR_SETS[0].sample(10_000))

    def show(self, seconds: float) -> str:
        """A time in milliseconds, and in yardsticks if there is a peer."""

        def rounded(number: float) -> str:
            return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"

        return f"{rounded(seconds * 1e3)} ms" + (f" ({rounded(seconds / self.yardstick)})" if self.program else "")
