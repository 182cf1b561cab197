"""What gpu/check does once its server is up: compares the GPU with the CPU, trains a model, and times the jobs."""

from __future__ import annotations

import argparse
import os
import random
import shutil
import subprocess
import sys
from dataclasses import dataclass

from gpu.libraries import by_id, compounds, copy_into, load_library
from gpu.molecules import library
from gpu.psql import STATEMENT_SECONDS, Failure, Job, differing_rows, run_job, seconds_of, sql
from scripts.cluster import BUILD
from scripts.reference import CHEMICAL_COSTS, DATA, graphs, table

STEPS = ("kernels", "sanitizer", "emulator", "exact_joins", "scoring", "nearest", "models", "cancer", "nci")
STAGES = ("reading", "filtering", "inference", "search", "writing")
COSTS = {"unit": "{}", "chemical": CHEMICAL_COSTS}
CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Scale:
    device: str
    torch_device: str
    left: int  # compounds of the top-10 join
    right: int
    pairs: int
    sampled_pairs: int  # also scored by one core
    emulated_pairs: int
    self_joined: int
    training_graphs: int
    training_pairs: int
    nci_queries: int  # of the 100 whose matches are published
    nci_radius: int


FULL = Scale("cuda", "cuda", 10_000, 40_000, 1_000_000, 20_000, 2000, 10_000, 1000, 4000, 100, 7)
SMALL = Scale("emulated", "cpu", 6, 300, 400, 400, 40, 300, 60, 100, 10, 3)


class Steps:
    def __init__(self, scale: Scale) -> None:
        self.scale = scale
        self.failures = 0
        self.table: list[list[str]] = []

    def check(self, holds: bool, claim: str) -> None:
        print("ok    " if holds else "FAILED", claim, flush=True)
        self.failures += not holds

    def record(self, name: str, job: Job, baseline: str, baseline_seconds: float, target: int) -> None:
        speed_up = baseline_seconds / job.seconds
        verdict = "" if self.scale is SMALL else ", met" if speed_up >= target else ", MISSED"
        self.failures += "MISSED" in verdict
        shares = [f"{job.stages[stage] / sum(job.stages.values()):.0%}" for stage in STAGES]
        times = [f"{job.seconds:.2f} s", f"{baseline}: {baseline_seconds:.2f} s"]
        self.table.append([name, *times, f"{speed_up:.2f}", f"{target}{verdict}", *shares])

    def check_program(self, claim: str, *prefix: str) -> None:
        command = [*prefix, str(BUILD / "pg_ged_kernel_check"), *(["--emulated"] if self.scale is SMALL else [])]
        try:
            status = subprocess.run(command, check=False, timeout=STATEMENT_SECONDS).returncode
        except subprocess.TimeoutExpired as error:
            raise Failure(str(error)) from error
        self.check(status == 0, claim)

    def kernels(self) -> None:
        self.check_program("the kernels agree with the CPU, whatever the size of the shared memory")

    def sanitizer(self) -> None:
        if self.scale is SMALL:
            print("skipped: compute-sanitizer needs a GPU")
            return
        program = shutil.which("compute-sanitizer", path=f"{os.environ['PATH']}:/usr/local/cuda/bin")
        if not program:
            raise Failure("compute-sanitizer is not on the path")
        for tool in ("memcheck", "synccheck", "racecheck"):
            self.check_program(f"{tool} finds nothing", program, "--tool", tool, "--error-exitcode", "1", "--print-limit", "20")

    def compare_with_emulator(self, name: str, function: str, arguments: str) -> None:
        """The kernels' results are whole numbers, so a GPU must give exactly what the tested emulation gives."""
        run_job(function, f"{arguments}, target => 'on_gpu'", self.scale.device)
        run_job(function, f"{arguments}, target => 'emulated'", "emulated")
        differing = differing_rows("on_gpu", "emulated")
        sql("DROP TABLE on_gpu, emulated")
        self.check(differing == 0, f"{name} equals the emulator's: {differing} rows differ")

    def emulator(self) -> None:
        count = self.scale.emulated_pairs
        nearest = f"{compounds('made_up', 0, count // 40)}, {compounds('made_up', 100, 200)}, k => 3"
        for name, costs in COSTS.items():
            given = f"'SELECT id, ga, gb FROM made_up_sample WHERE id < {count}', costs => '{costs}'"
            self.compare_with_emulator(f"scoring under {name} costs", "ged_score", given)
            self.compare_with_emulator(f"a top-3 join under {name} costs", "ged_join", f"{nearest}, costs => '{costs}'")
        self.compare_with_emulator("a relative top-3 join", "ged_join", f"{nearest}, relative => true")
        self.compare_with_emulator("a matrix", "ged_score", compounds("made_up", 0, int(count**0.5)))

    def exact_joins(self) -> None:
        joins = {"unit": "4", "chemical": f"9, costs => '{CHEMICAL_COSTS}'", "relative": "0.03, relative => true"}
        for name, limit in joins.items():
            arguments = f"{compounds('made_up', 0, self.scale.self_joined)}, max_distance => {limit}"
            # Where the check has a GPU, device 'auto' must choose it.
            run_job("ged_join", f"{arguments}, target => '{name}_gpu'", self.scale.device, "auto" if self.scale is FULL else None)
            run_job("ged_join", f"{arguments}, target => '{name}_cpu'", "cpu")
            rows, differing = int(sql(f"SELECT count(*) FROM {name}_cpu")), differing_rows(f"{name}_gpu", f"{name}_cpu")
            self.check(rows > 0 and differing == 0, f"a self-join ({name}) equals the CPU's: {differing} of {rows} rows differ")

    def one_core(self, name: str, result: str, expression: str) -> float:
        """The time for all the random pairs, scaled up from that for their sample."""
        seconds = seconds_of(f"CREATE TABLE {result} (left_id, right_id, cpu) AS SELECT a, b, {expression} FROM {name}_sample")
        return seconds * self.scale.pairs / self.scale.sampled_pairs

    def check_no_worse(self, scores: str, approx: str) -> None:
        excess = float(sql(f"SELECT avg(distance - cpu) FROM {scores} JOIN {approx} USING (left_id, right_id)"))
        self.check(excess <= 0, f"{scores} is no worse than ged_approx: {excess:+.3f} edits on average")

    def scoring(self, name: str = "made_up") -> None:
        scale, scores = self.scale, f"{name}_scores"
        one_core = self.one_core(name, f"{name}_approx", "ged_approx(ga, gb)")
        job = run_job("ged_score", f"{by_id(name)}, target => '{scores}'", scale.device)
        self.record(f"{name}: score {scale.pairs:,} pairs by id", job, "one core", one_core, 100)
        job = run_job("ged_score", f"'SELECT id, ga, gb FROM {name}_pairs', target => '{name}_given'", scale.device)
        self.record(f"{name}: the same, as rows of two graphs", job, "one core", one_core, 100)
        self.check(int(sql(f"SELECT count(distance) FROM {scores}")) == scale.pairs, "every pair is scored")
        self.check_no_worse(scores, f"{name}_approx")
        below = sql(
            f"""SELECT count(*) FROM {scores} JOIN {name}_sample ON (a, b) = (left_id, right_id), ged_bounds(ga, gb, effort => 0)
                WHERE distance < lower"""
        )
        self.check(below == "0", f"no score is below a proved bound: {below} are")

    def nearest(self, name: str = "made_up", right_rows: int | None = None) -> None:
        scale = self.scale
        right_rows = right_rows or scale.right
        inputs = f"{compounds(name, 0, scale.left)}, {compounds(name, scale.left, right_rows)}, k => 10"
        job = run_job("ged_join", f"{inputs}, target => 'nearest_gpu'", scale.device)
        on_cpu = run_job("ged_join", f"{inputs}, target => 'nearest_cpu', threads => {CORES}", "cpu")
        self.record(f"{name}: top 10 of {scale.left:,} in {right_rows:,}", job, f"{CORES} cores", on_cpu.seconds, 5)
        found = sql(
            """WITH known AS (SELECT left_id, min(distance) AS distance
                              FROM (TABLE nearest_gpu UNION ALL TABLE nearest_cpu) AS either GROUP BY left_id, right_id),
                    tenth AS (SELECT left_id, (array_agg(distance ORDER BY distance))[10] AS tenth FROM known GROUP BY left_id)
               SELECT count(*) FROM nearest_gpu JOIN tenth USING (left_id) WHERE distance <= tenth;
               DROP TABLE nearest_gpu, nearest_cpu"""
        )
        recall = int(found) / (10 * scale.left)
        self.check(recall >= 0.97, f"the top-10 join finds 97% of the best known neighbours: {recall:.1%}")

    def models(self) -> None:
        scale = self.scale
        inputs = f"'small', {compounds('made_up', 0, scale.training_graphs)}, epochs => 3, pairs => {scale.training_pairs}"
        training = run_job("ged_train", inputs, scale.torch_device)
        print(f"Trained a model on {scale.torch_device} in {training.seconds:.1f} s", flush=True)
        one_core = self.one_core("made_up", "predicted", "ged_predict(ga, gb, 'small')")
        arguments = f"{by_id('made_up')}, target => 'batched', measure => 'predict', model => 'small'"
        job = run_job("ged_score", arguments, scale.device)
        self.record(f"made_up: predict {scale.pairs:,} pairs", job, "ged_predict", one_core, 20)
        error = float(sql("SELECT max(abs(distance - cpu) / (1 + cpu)) FROM batched JOIN predicted USING (left_id, right_id)"))
        self.check(error < 1e-2, f"batched inference agrees with ged_predict: off by at most {error:.1e}")
        run_job("ged_score", f"{by_id('made_up', 'sample')}, target => 'guided', model => 'small'", scale.device)
        self.one_core("made_up", "unguided", "ged_approx(ga, gb)")
        self.check_no_worse("guided", "unguided")

    def cancer(self) -> None:
        load_library("cancer", list(graphs("cancer").values()), self.scale.pairs, self.scale.sampled_pairs)
        given = f"'SELECT id, ga, gb FROM cancer_sample WHERE id < {self.scale.emulated_pairs}'"
        self.compare_with_emulator("scoring cancer", "ged_score", given)
        self.scoring("cancer")

    def nci(self) -> None:
        scale, named = self.scale, graphs("nci")
        # The file keeps similar compounds together.
        names = random.Random(1).sample(list(named), len(named))
        load_library("nci", [named[name] for name in names], 0, 0)
        ids = {name: i for i, name in enumerate(names)}
        published = [(ids[query], ids[match], float(distance)) for query, match, distance in table("search/nci_within7")]
        queries = sorted({row[0] for row in published})[: scale.nci_queries]
        expected = [row for row in published if row[0] in queries and row[2] <= scale.nci_radius]
        copy_into("published", "left_id int, right_id int, distance float8", expected)
        left = f"'SELECT * FROM nci WHERE id IN ({', '.join(map(str, queries))})'"
        run_job("ged_join", f"{left}, 'TABLE nci', 'within', max_distance => {scale.nci_radius}", scale.device)
        differing = differing_rows("within", "published")
        self.check(differing == 0, f"an NCI join gives the published matches: {differing} of {len(expected)} rows differ")
        self.nearest("nci", min(scale.right, len(names) - scale.left))

    def run(self, steps: list[str]) -> None:
        sql("CREATE EXTENSION pg_ged")
        load_library("made_up", library(self.scale.left + self.scale.right, seed=1), self.scale.pairs, self.scale.sampled_pairs)
        for step in steps:
            print(f"\n{step}", flush=True)
            if step in ("cancer", "nci") and not DATA.is_dir():
                print(f"skipped: the benchmark data is not in {DATA}; PG_GED_DATA names another folder")
                continue
            try:
                getattr(self, step)()
            except Failure as failure:
                self.check(False, str(failure))
                sql("DROP TABLE IF EXISTS on_gpu, emulated, nearest_gpu, nearest_cpu")
        header = ["job", f"on {self.scale.device}", "baseline", "times as fast", "target", *STAGES]
        print()
        for row in (header, ["---"] * len(header), *self.table):
            print("| " + " | ".join(row) + " |")
        print(f"\nBaselines of one core are scaled up from {self.scale.sampled_pairs:,} of the same pairs.")


def main() -> int:
    parser = argparse.ArgumentParser(prog="gpu/check")
    parser.add_argument("--small", action="store_true", help="on the emulator, with a few graphs")
    parser.add_argument("--parse-only", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"{', '.join(STEPS)} (default: all)")
    options = parser.parse_args()
    if unknown := set(options.steps) - set(STEPS):
        parser.error(f"unknown step: {', '.join(unknown)}")
    if options.parse_only:
        return 0
    steps = Steps(SMALL if options.small else FULL)
    steps.run(options.steps or list(STEPS))
    return 1 if steps.failures else 0


if __name__ == "__main__":
    sys.exit(main())
