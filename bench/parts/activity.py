"""Which measure puts compounds of one target together, how far a neighbour may be, and where known analogues rank."""

from __future__ import annotations

import gzip
from collections import defaultdict
from statistics import fmean

from rdkit import Chem, DataStructs
from rdkit.Chem import AllChem

from bench.measure import Bench, connect, print_header, print_row
from scripts.reference import DATA, table
from scripts.session import Session

# The arguments of ged_query, and the distances at which neighbours are counted.
MEASURES = {
    "unit costs": ("'{}'", (4, 8, 12, 16, 20)),
    "relative": ("'{}', true", (0.04, 0.08, 0.12, 0.16, 0.2)),
    "MCES": ("ged_costs('mces')", (4, 8, 12, 16, 20)),
    "bioactivity": ("ged_costs('bioactivity'), true", (0.3, 0.4, 0.5, 0.6, 0.7)),
}
ANALOGUES = [("Atorvastatin", "Rosuvastatin"), ("Atorvastatin", "Fluvastatin sodium"), ("Atorvastatin", "Pravastatin"),
             ("Imatinib", "Nilotinib"), ("Imatinib", "Osimertinib")]
FIRST_QUERIES = 200

# For each query, the distance of each of its nearest, and whether that has the query's target.
Neighbours = list[list[tuple[float, bool]]]


def share_in_top10(near: list[tuple[float, bool]]) -> float:
    """Those that tie for the last places share them."""
    last = sorted(near)[9][0]
    nearer = [hit for distance, hit in near if distance < last]
    return (sum(nearer) + (10 - len(nearer)) * fmean(hit for distance, hit in near if distance == last)) / 10


def neighbours_by(db: Session, arguments: str) -> Neighbours:
    found = defaultdict(list)
    for query, distance, hit in db.rows(f"""SELECT q.id, n.d, n.target = q.target FROM actives q, LATERAL (
            SELECT target, g <-> ged_query(q.g, {arguments}) AS d FROM actives WHERE id <> q.id
            ORDER BY d FETCH FIRST 10 ROWS WITH TIES) n"""):
        found[query].append((distance, hit))
    return [found[query] for query in sorted(found)]


def neighbours_by_fingerprints(actives: list[list[str]]) -> Neighbours:
    prints = [AllChem.GetMorganFingerprintAsBitVect(Chem.MolFromSmiles(smiles), 2, 4096) for _, smiles in actives]
    return [[(1 - similarity, actives[other][0] == target)
             for other, similarity in enumerate(DataStructs.BulkTanimotoSimilarity(prints[query], prints)) if other != query]
            for query, (target, _) in enumerate(actives)]


def measure_ranking(db: Session) -> None:
    actives = table("molecules/targets_test")
    db.rows("CREATE TABLE actives (id int, target text, g graph); CREATE INDEX ON actives USING ged (g)")
    db.copy("actives", [(number, *row) for number, row in enumerate(actives)])
    db.rows("ANALYZE actives")
    found = {name: neighbours_by(db, arguments) for name, (arguments, _) in MEASURES.items()}
    print_header("Top 10 with the query's target", "measure", f"{FIRST_QUERIES} queries", f"all {len(actives):,}")
    for name, neighbours in (found | {"ECFP4": neighbours_by_fingerprints(actives)}).items():
        shares = [share_in_top10(near) for near in neighbours]
        print_row(name, f"{fmean(shares[:FIRST_QUERIES]):.1%}", f"{fmean(shares):.1%}")
    print_header("Of those neighbours, the share with the target, by distance", "measure", *["up to"] * 5)
    for name, (_, ends) in MEASURES.items():
        pairs = [pair for near in found[name] for pair in near]
        bins = [[hit for distance, hit in pairs if start < distance <= end] for start, end in zip((-1, *ends), ends)]
        print_row(name, *[f"{end}: {fmean(hits):.0%}" if hits else "" for end, hits in zip(ends, bins)])


def measure_ranks(db: Session) -> None:
    db.rows("CREATE TABLE listed (smiles text, name text)")
    with gzip.open(DATA / "molecules" / "drugs.smi.gz", "rt") as lines:
        db.copy("listed", (line.strip().split(None, 1) for line in lines))
    db.rows("CREATE TABLE drugs AS SELECT name, graph_parent(try_graph(smiles)) AS g FROM listed")
    print_header("Ranks among the drugs' distinct parents", "query", "analogue", *MEASURES)
    for query, analogue in ANALOGUES:
        print_row(query, analogue, *[db.value(f"""
            WITH known AS (SELECT name, graph_hash(g), g <-> (SELECT ged_query(g, {arguments}) FROM drugs WHERE name = %s) AS d
                           FROM drugs)
            SELECT count(DISTINCT graph_hash) FROM known WHERE d < (SELECT d FROM known WHERE name = %s)""", query, analogue)
                                     for arguments, _ in MEASURES.values()])


def run(bench: Bench) -> None:
    db = connect(bench.cluster)
    measure_ranks(db)
    measure_ranking(db)
