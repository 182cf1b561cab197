"""Eight clients mix searches, writes, cancellations and jobs. Fails on a crash, an unexpected error or a wrong result."""

from __future__ import annotations

import os
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psycopg.errors

from bench.measure import Bench, connect, print_header, print_row, private_megabytes
from scripts.cluster import Cluster

NEEDS_DATA = False
SECONDS = float(os.environ.get("PG_GED_SOAK_SECONDS", 300))
CLIENTS = 8
SAMPLES = 6
NCI = Path("/usr/share/RDKit/Data/NCI/first_5K.smi")


class Client:
    def __init__(self, cluster: Cluster, number: int, smiles: list[str]) -> None:
        self.db, self.rng, self.smiles = connect(cluster), random.Random(number), smiles
        self.target = f"result{number}"
        self.pid = self.db.value("SELECT pg_backend_pid()")
        self.done: Counter[str] = Counter()

    def molecule(self) -> str:
        return self.rng.choice(self.smiles)

    def search(self) -> None:
        found = self.db.column("SELECT g <-> %s AS d FROM soak ORDER BY d LIMIT 3", self.molecule())
        assert found == sorted(found)
        self.db.rows("SELECT id FROM soak WHERE ged_within(g, %s, 3)", self.molecule())

    def pair(self) -> None:
        self.db.rows("""SELECT ged_soft_gradient(a, b), ged_predict(a, b, 'molecules'), ged_path_dot(a, b),
                               ged_approx(a, b, 'molecules', method => 'mata'), try_graph('C1(')
                        FROM (SELECT %s::graph AS a, %s::graph AS b) AS pair""", self.molecule(), self.molecule())

    def write(self) -> None:
        self.db.rows("UPDATE soak SET g = %s WHERE id = %s", self.molecule(), self.rng.randrange(len(self.smiles)))

    def cancel(self) -> None:
        with suppress(psycopg.errors.QueryCanceled):
            self.db.rows("SET LOCAL statement_timeout = %s; SELECT g <-> %s AS d FROM soak ORDER BY d",
                         self.rng.randint(1, 20), self.molecule())

    def job(self) -> None:
        left = f"SELECT id, g FROM soak ORDER BY id LIMIT 20 OFFSET {self.rng.randrange(1000)}"
        job = self.db.value("SELECT ged_join(%s, 'TABLE soak', %s, k => 2)", left, self.target)
        if self.rng.random() < 0.5:
            time.sleep(self.rng.random() / 20)
            self.db.rows("SELECT ged_cancel(%s)", job)
            self.db.rows("SELECT ged_resume(%s)", job)
        self.db.rows("CALL ged_wait(%s)", job)
        assert self.db.rows(f"SELECT count(*), count(DISTINCT (left_id, right_id)) FROM {self.target}") == [(40, 40)]
        self.db.rows(f"SELECT ged_drop_job({job}); DROP TABLE {self.target}")

    def work_until(self, deadline: float) -> None:
        while time.monotonic() < deadline:
            (action,) = self.rng.choices([self.search, self.pair, self.write, self.cancel, self.job], [30, 30, 30, 8, 2])
            action()
            self.done[action.__name__] += 1


def run(bench: Bench) -> None:
    db = connect(bench.cluster)
    short = [first for line in NCI.read_text().splitlines() if len(first := line.split()[0]) < 32]
    smiles = db.column("SELECT s FROM unnest(%s::text[]) AS s WHERE try_graph(s) IS NOT NULL", short)
    db.rows("CREATE TABLE soak (id int PRIMARY KEY, g graph); CREATE INDEX ON soak USING ged (g)")
    db.copy("soak", enumerate(smiles))
    db.rows("ANALYZE soak")
    clients = [Client(bench.cluster, number, smiles) for number in range(CLIENTS)]

    print_header("Soak", "seconds", "searches", "pairs", "writes", "cancellations", "jobs", "private memory of all clients")
    with ThreadPoolExecutor(CLIENTS) as pool:
        for sample in range(1, SAMPLES + 1):
            list(pool.map(Client.work_until, clients, [time.monotonic() + SECONDS / SAMPLES] * CLIENTS))
            done = sum((client.done for client in clients), Counter[str]())
            memory = sum(private_megabytes(client.pid) for client in clients)
            print_row(f"{SECONDS * sample / SAMPLES:.0f}",
                      *(done[name] for name in ("search", "pair", "write", "cancel", "job")), f"{memory:.1f} MB")
    assert "terminated by signal" not in bench.cluster.log.read_text()
