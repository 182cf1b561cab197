"""What the tests of jobs share."""

import json
from pathlib import Path

from regress.workload import SMALL, wait_until
from scripts.reference import random_graph
from scripts.session import Session

# Held by a test to stop a job in the middle of a write, at a place that does not depend on timing.
GATE = 7
ONE_PAIR = "$$SELECT 1, 'CC'::graph, 'CO'::graph$$"
ENDLESS = f"$$SELECT 1, '{random_graph(60, 800, 1)}'::graph, '{random_graph(60, 800, 2)}'::graph$$, measure => 'exact'"


def load_compounds(db, name, smiles=SMALL):
    listed = "unnest(%s::text[]) WITH ORDINALITY AS t (s, id)"
    db.rows(f"CREATE TABLE {name} AS SELECT id::int, try_graph(s) AS g FROM {listed}", smiles)


def costs_file(node_sub, **more):
    metadata = {"pg_ged_format": "1", "kind": "costs", "parameters": '{"note": "é"}', "metrics": "{}"}
    header = json.dumps({"__metadata__": {**metadata, "costs": json.dumps({"node_sub": node_sub, **more})}}).encode()
    return len(header).to_bytes(8, "little") + header


def add_costs(db, name, node_sub, **more):
    db.rows("SELECT ged_import_model(%s, %s)", name, costs_file(node_sub, **more))


def finish(db, submit, *parameters):
    job = db.value(f"SELECT {submit}", *parameters)
    db.rows("CALL ged_wait(%s)", job)
    return job


def state_of(db, job):
    return db.value("SELECT state FROM ged_jobs WHERE id = %s", job)


def start_endless(db, target="t"):
    job = db.value(f"SELECT ged_score({ENDLESS}, target => '{target}', threads => 1)")
    wait_until(lambda: db.value("SELECT device FROM ged_jobs WHERE id = %s", job))
    return job


def submit_gated(db, submit, target):
    """Submits a job whose writes, once the target has rows, wait for this session's open_gate()."""
    db.rows(f"""BEGIN; SELECT pg_advisory_lock({GATE});
        CREATE FUNCTION {target}_gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          IF EXISTS (TABLE {target}) THEN PERFORM pg_advisory_xact_lock_shared({GATE}); END IF; RETURN NULL; END $$""")
    job = db.value(f"SELECT {submit}")
    db.rows(f"CREATE TRIGGER gate BEFORE INSERT ON {target} EXECUTE FUNCTION {target}_gate(); COMMIT")
    return job


def worker_at_gate(db):
    waiting = f"SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objid = {GATE} AND NOT granted"
    wait_until(lambda: db.rows(waiting))
    return db.value(waiting)


def open_gate(db):
    db.rows("SELECT pg_advisory_unlock_all()")


def engine_of(worker):
    children = Path(f"/proc/{worker}/task/{worker}/children")
    wait_until(children.read_text)
    return int(children.read_text())


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def session_as(cluster, role):
    db = Session(cluster)
    db.rows(f"SET SESSION AUTHORIZATION {role}")
    return db
