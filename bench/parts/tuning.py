"""Searches for the plans of core/search/tuning.hpp, on other pairs than those that any benchmark scores."""

from __future__ import annotations

import random
import subprocess
import tempfile
from pathlib import Path

from bench.measure import Bench, build_program
from scripts.reference import CHEMICAL_COSTS, graphs, table

GENERATIONS = 70
# The costs, the number of pairs, and the most that the sizes of a pair may differ by.
SETS = {"cancer": ("{}", 1500, 100), "iam_aids": (CHEMICAL_COSTS, 300, 10), "iam_muta": (CHEMICAL_COSTS, 300, 10)}
# A set that is named twice counts twice.
PLANS = {"quick": ("cancer", "cancer", "iam_aids", "iam_muta"), "proof": ("cancer", "iam_aids", "iam_muta", "iam_muta")}


def unscored_pairs(name: str) -> str:
    (costs, count, most_gap), named = SETS[name], graphs(name)
    scored = {frozenset(row[:2]) for row in table(f"pairs/{name}")}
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
