"""With device 'auto' a job gives right rows on any GPU, and ged_jobs says what ran it. The GPU here is a mock."""

import itertools
import os

import psycopg
import pytest

from regress.jobs import finish, load_compounds
from regress.workload import SMALL
from scripts.mock_gpu import mock_gpu
from scripts.session import Session

JOIN = "ged_join('TABLE few', max_distance => 3"
NEAR_PAIRS = "SELECT l.id, r.id, ged_exact(l.g, r.g) FROM few l JOIN few r ON l.id < r.id AND ged_within(l.g, r.g, 3)"
MEDIUM = "$$SELECT 1, repeat('C', 20)::graph, repeat('C', 22)::graph$$"
targets = (f"target{number}" for number in itertools.count())


@pytest.fixture(scope="module", autouse=True)
def tables(cluster):
    load_compounds(Session(cluster), "few", SMALL[:80])


def run(db, submit, device="auto"):
    """Returns the rows, the device and the reason for using the CPU."""
    target = next(targets)
    job = finish(db, f"{submit}, target => '{target}', device => '{device}')")
    return sorted(db.rows(f"TABLE {target}")), *db.rows("SELECT device, cpu_reason FROM ged_jobs WHERE id = %s", job)[0]


def test_values_do_not_depend_on_the_card(cluster, db):
    large = "ged_score($$SELECT i, (repeat('C(N)C', i) || 'O')::graph FROM unnest('{12, 22, 23}'::int[]) i$$"
    expected, device, reason = run(db, large, "emulated")
    assert (device, reason) == ("emulated", None)
    for card in "sound", "small":
        with mock_gpu(cluster, card):
            assert run(db, large) == (expected, "cuda", None)
            assert run(db, JOIN)[:2] == (sorted(db.rows(NEAR_PAIRS)), "cuda")


@pytest.mark.parametrize("behaviour, cause", [
    ("full", "less than 2 MB of free memory"),
    ("overstates_bounds", "failed its self-check: its filter lost a pair"),
    ("garbles_results", "failed its self-check"),
])
def test_a_bad_gpu_is_not_used(cluster, db, behaviour, cause):
    with mock_gpu(cluster, behaviour):
        rows, device, reason = run(db, JOIN)
        assert rows == sorted(db.rows(NEAR_PAIRS)) and device == "cpu" and cause in reason
        with pytest.raises(psycopg.errors.FeatureNotSupported, match=f"device 'cuda' is not available: .*{cause}"):
            run(db, JOIN, "cuda")


# Only the last left row troubles the mock. Long ids make the job commit rows before it gets there.
LEFT = "SELECT lpad(i::text, 900), repeat('C', CASE WHEN i = {0} THEN 41 ELSE 2 END)::graph FROM generate_series(1, {0}) i"
RIGHT = "$$VALUES (1, 'CC'::graph), (2, repeat('C', 42)::graph)$$"
PAIRS = "$$SELECT lpad(i::text, 900), 1 + i / 5000 FROM generate_series(1, 5000) i, generate_series(1, 12) ORDER BY i$$"
TROUBLED = {
    "score": (f"ged_score($${LEFT.format(5000)}$$, right_query => {RIGHT}, pairs => {PAIRS}", 60_000),
    "join": (f"ged_join($${LEFT.format(6000)}$$, {RIGHT}, max_distance => 2", 6000),
}


@pytest.mark.parametrize("kind, behaviour, cause", [
    ("score", "fails_later", "the GPU did the first rows, and then failed: an uncorrectable ECC error"),
    ("join", "fails_later", "an uncorrectable ECC error"),
    ("join", "crashes_later", "the engine died twice"),
])
def test_the_cpu_takes_over_from_a_gpu_that_fails(cluster, db, kind, behaviour, cause):
    submit, count = TROUBLED[kind]
    with mock_gpu(cluster, behaviour):
        rows, device, reason = run(db, submit)
    assert len(rows) == count and rows == run(db, submit, "cpu")[0]
    assert device == "cpu" and cause in reason


@pytest.mark.parametrize("options, cause", [
    ("measure => 'exact'", "no kernel"),
    ("effort => 2", "no effort above 1"),
    ("costs => '{\"node_del\": 1e6, \"node_ins\": 1e6, \"node_sub\": 1e6}'", "too far apart"),
    ("costs => (SELECT jsonb_build_object('node_labels', jsonb_object_agg(i, '{\"del\": 2}'::jsonb))"
     " FROM generate_series(1, 200) i)", "too many labels"),
])
def test_work_without_a_kernel_is_shown_as_the_cpus(cluster, db, options, cause):
    with mock_gpu(cluster, "sound"):
        _, device, reason = run(db, f"ged_score({MEDIUM}, {options}", "cuda")
    assert device == "cpu" and cause in reason


def test_pairs_outside_the_limits_are_mentioned(db):
    assert run(db, f"ged_score({MEDIUM}", "emulated") == ([(1, 4)], "emulated", None)
    rows, device, reason = run(db, f"ged_score({MEDIUM.replace('22', '200')}", "emulated")
    assert (rows, device) == ([(1, 360)], "emulated") and "too large" in reason


@pytest.mark.skipif(os.path.exists("/dev/nvidiactl"), reason="this machine's LibTorch may have a GPU")
@pytest.mark.parametrize("measure", ["predict", "approx"])
def test_a_gpu_that_libtorch_cannot_use(cluster, db, measure):
    submit = f"ged_score({MEDIUM}, measure => '{measure}', model => 'molecules'"
    with mock_gpu(cluster, "sound"):
        rows, device, reason = run(db, submit)
        assert rows == run(db, submit, "cpu")[0] and device == "cpu" and "LibTorch" in reason
        with pytest.raises(psycopg.errors.FeatureNotSupported, match="device 'cuda' is not available: .*LibTorch"):
            run(db, submit, "cuda")
