"""Patterns that ask for the labels * and any themselves, against brute force, with and without the index."""

import itertools
import json
import random

NODES = {"*": "\\*", "\\*": "\\\\*", "C": "C", "\\C": "\\C", "any": "any"}
EDGES = {"any": "\\any", "\\any": "\\\\any", "*": "*"}


def drawn(rng, size, node_labels, edge_labels):
    return ([rng.choice(node_labels) for _ in range(size)],
            {ends: rng.choice(edge_labels) for ends in itertools.combinations(range(size), 2) if rng.random() < 0.6})


def text_of(nodes, edges):
    return json.dumps({"nodes": nodes, "edges": [[*ends, label] for ends, label in edges.items()]})


def fewest_edits(graph, pattern):
    """The graph has more nodes, so the pattern need lose none."""
    return min(sum(label not in ("*", NODES[graph[0][to]]) for label, to in zip(pattern[0], images)) +
               sum((found := graph[1].get(tuple(sorted((images[u], images[v]))))) is None or label not in ("any", EDGES[found])
                   for (u, v), label in pattern[1].items())
               for images in itertools.permutations(range(len(graph[0])), len(pattern[0])))


def test_against_brute_force(db):
    rng = random.Random(10)
    graphs = [drawn(rng, 4, list(NODES), list(EDGES)) for _ in range(60)]
    db.rows("CREATE TEMP TABLE t (id int, g graph); CREATE INDEX t_ged ON t USING ged (g); SET jit = off")
    db.copy("t", [(number, text_of(*graph)) for number, graph in enumerate(graphs)])
    query = "SELECT id FROM t WHERE graph_contains(g, %s, %s) ORDER BY id"
    for case in range(60):
        pattern = drawn(rng, 1 + case % 3, ["*", *NODES.values()], ["any", *EDGES.values()])
        edits = [fewest_edits(graph, pattern) for graph in graphs]
        for most, uses_index in itertools.product(range(3), (False, True)):
            db.rows(f"SET enable_seqscan = {not uses_index}; SET enable_indexscan = {uses_index};"
                    f"SET enable_bitmapscan = {uses_index}")
            assert ("t_ged" in str(db.rows("EXPLAIN " + query, text_of(*pattern), most))) == uses_index
            assert db.column(query, text_of(*pattern), most) == [i for i, count in enumerate(edits) if count <= most]
