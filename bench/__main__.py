"""Measures pg_ged through SQL on one core of a throw-away server, and prints Markdown tables."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from bench import cancel, million, pairs, search
from bench.measure import connect
from bench.peer import Peer
from scripts.cluster import temporary_cluster
from scripts.reference import DATA

PARTS = ("pairs", "search", "cancel", "million")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: pairs search)")
    parser.add_argument("--peer", type=Path, help="the ged program of LijunChang/Graph_Edit_Distance")
    parser.add_argument("--simd", choices=("portable", "avx2", "avx512"), default="avx512", help="the widest to use")
    parser.add_argument("--plot", type=Path, help="where the million part writes its recall curve")
    options = parser.parse_args()
    parts = options.parts or PARTS[:2]
    if unknown := set(parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(unknown)}")
    if set(parts) != {"cancel"} and not DATA.is_dir():
        sys.exit(f"The benchmark data is not in {DATA}. Set PG_GED_DATA; docs/benchmarks.md describes the folder.")

    peer = Peer(options.peer)
    with temporary_cluster() as cluster:
        db = connect(cluster)
        db.rows("CREATE EXTENSION pg_ged")
        db.rows("ALTER DATABASE postgres SET ged.max_simd = %s", options.simd)
        print(f"PostgreSQL {db.value('SHOW server_version')}, {connect(cluster).value('SELECT ged_simd()')}")
        if peer.program:
            print(f"Yardstick (the peer's time for one exact AIDS700 pair): {peer.yardstick * 1e3:.3f} ms")
        if "pairs" in parts:
            pairs.run(connect(cluster), peer)
        if "search" in parts:
            search.run(connect(cluster), peer)
        if "cancel" in parts:
            cancel.run(connect(cluster))
        if "million" in parts:
            million.run(cluster, peer, options.plot)


main()
