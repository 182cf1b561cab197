"""The commands of docs/examples.md and docs/measures.md print what those pages show."""

import os
import re
import subprocess
import sys

import pytest

from scripts.cluster import PROJECT
from scripts.reference import DATA

DELANEY = DATA / "molecules" / "delaney-processed.csv.gz"


def lines_of(text):
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def test_examples(cluster):
    pages = "".join((PROJECT / "docs" / page).read_text() for page in ("examples.md", "measures.md"))
    sessions = re.findall(r"```console\n(.*?)```", pages, re.DOTALL)
    path = [str(cluster.installation.path_of("--bindir")), os.path.dirname(sys.executable), os.environ["PATH"]]
    environment = {**cluster.environment, "PATH": os.pathsep.join(path), "PGCLIENTENCODING": "UTF8"}
    assert len(sessions) >= 4
    for step in re.split(r"^\$ ", "".join(sessions), flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        printed = subprocess.check_output(command.split(), env=environment, cwd=PROJECT, encoding="utf-8")
        assert lines_of(printed) == lines_of(shown), command


@pytest.mark.skipif(not DELANEY.exists(), reason="needs the benchmark data")
def test_changes_on_measured_solubilities(cluster, db):
    db.rows("DROP TABLE IF EXISTS assay")
    loader = cluster.installation.path_of("--bindir") / "pg_ged_load"
    subprocess.run([sys.executable, loader, "assay", DELANEY], env=cluster.environment, check=True)
    command = ["psql", "-XqAt", "-v", "activity=measured log solubility in mols per litre", "-f", "examples/activity_cliffs.sql"]
    assert "[H][*:1]>>O[*:1]|120|1.69" in subprocess.check_output(command, env=cluster.environment, cwd=PROJECT, text=True)
    db.rows("DROP TABLE assay")
