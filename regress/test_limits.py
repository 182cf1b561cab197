"""Input past a limit is refused, under a memory cap."""

import struct

import psycopg
import pytest

from scripts.limits import PAST_A_LIMIT, cap_memory

FAULTY_RECORDS = {
    "graphs_from_smi(repeat('x', 20000000))": "line is longer than 4 MB",
    "graphs_from_smi('C' || repeat(E'\\tx', 1000000))": "more than 4096 fields",
    "graphs_from_sdf(repeat(E'x\\n', 10000000))": "record is longer than 4 MB",
}


@pytest.fixture
def capped(db):
    cap_memory(db)
    return db


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(capped, cause):
    for expression in PAST_A_LIMIT[cause]:
        with pytest.raises(psycopg.errors.ProgramLimitExceeded, match=cause):
            capped.rows(f"SELECT {expression}")


def test_binary_input_that_claims_a_huge_graph_is_refused(capped):
    capped.rows("CREATE TEMP TABLE received (g graph)")
    value = b"\1\0" + b"\xff\xff\xff\x7f" * 3
    stream = b"PGCOPY\n\xff\r\n\0" + struct.pack("!iihi", 0, 0, 1, len(value)) + value + b"\xff\xff"
    with pytest.raises(psycopg.errors.InvalidBinaryRepresentation):
        capped.copy_in("COPY received FROM STDIN (FORMAT binary)", stream)


def test_records_past_a_limit_are_rejected(capped):
    for call, cause in FAULTY_RECORDS.items():
        assert cause in capped.value(f"SELECT error FROM {call}")
