"""TUDataset folders, whose files are read together."""

from __future__ import annotations

import argparse
from pathlib import Path

from . import Refusal

ADJACENCY_ENDING = "_A.txt"
OPTIONAL_FILES = [f"{part}_{kind}" for part in ("node", "edge", "graph") for kind in ("labels", "attributes")]


def adjacency_file(path: Path) -> Path:
    """PyTorch Geometric keeps the files one folder further down, in raw."""
    found = [*path.glob("*" + ADJACENCY_ENDING), *path.glob("raw/*" + ADJACENCY_ENDING)] if path.is_dir() else [path]
    found = [file for file in found if file.name.endswith(ADJACENCY_ENDING) and not file.name.startswith("._")]
    if len(found) != 1:
        raise Refusal(f"a TUDataset folder has one file whose name ends in {ADJACENCY_ENDING}, and here are {len(found)}")
    return found[0]


def other_files(adjacency: Path, options: argparse.Namespace) -> dict[str, Path]:
    """By their arguments in graphs_from_tudataset."""
    stem = adjacency.name.removesuffix(ADJACENCY_ENDING)
    files = {name: adjacency.with_name(f"{stem}_{name}.txt") for name in ["graph_indicator", *OPTIONAL_FILES]}
    if not files["graph_indicator"].exists():
        raise Refusal(f"{files['graph_indicator'].name} is missing")
    if options.node_label == "":
        del files["node_labels"]
    if options.edge_label == "" or not options.edge_labels:
        del files["edge_labels"]
    return {name: file for name, file in files.items() if file.exists()}
