"""Searches for the plans of core/search/tuning.hpp, on other pairs than those that any benchmark scores."""

from __future__ import annotations

import random
import subprocess
import tempfile
from pathlib import Path

from bench.measure import Bench, build_program
from scripts.reference import CHEMICAL_COSTS, graphs, table

GENERATIONS = 70
# The graphs, the costs, the number of pairs, the most that the sizes of a pair may differ by, and the sizes.
SETS = {
    "cancer": ("cancer", "{}", 1500, 100, range(65)),
    "aids": ("iam_aids", CHEMICAL_COSTS, 300, 10, range(101)),
    "muta": ("iam_muta", CHEMICAL_COSTS, 300, 10, range(101)),
    "large": ("iam_muta", CHEMICAL_COSTS, 300, 10, range(65, 101)),
}
# A set that is named twice counts twice.
PLANS = {"quick": ("cancer", "cancer", "aids", "muta"), "large": ("large",) * 4, "proof": ("cancer", "aids", "muta", "muta")}


def unscored_pairs(name: str) -> str:
    graph_set, costs, count, most_gap, sizes = SETS[name]
    named = {key: graph for key, graph in graphs(graph_set).items() if len(graph.nodes) in sizes}
    scored = {frozenset(row[:2]) for row in table(f"pairs/{graph_set}")}
    rng, names, lines = random.Random(5), sorted(named), [costs]
    while len(lines) < 2 * count:
        a, b = rng.sample(names, 2)
        if frozenset((a, b)) not in scored and abs(len(named[a].nodes) - len(named[b].nodes)) <= most_gap:
            lines += [str(named[a]), str(named[b])]
    return "\n".join(lines) + "\n"


def run(bench: Bench) -> None:
    tune = build_program("tune")
    with tempfile.TemporaryDirectory() as folder:
        for name in SETS:
            Path(folder, name).write_text(unscored_pairs(name))
        for plan, names in PLANS.items():
            print(f"\nThe plan {plan}, after every ten generations\n", flush=True)
            subprocess.run([tune, plan, str(GENERATIONS), *names], cwd=folder, check=True)
