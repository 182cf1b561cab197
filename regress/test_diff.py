"""ged_diff against brute force, and against applying its rows."""

import itertools
import json
import math
import random
from collections import Counter

import pytest

COSTS = [
    {},
    {"node_sub": 0.5, "node_del": 3, "node_ins": 0.25, "edge_sub": 2.5, "edge_del": 0.75, "edge_ins": 1.5},
    {"node_sub": 1000, "edge_labels": {"x": {"del": 4, "ins": 0.5}, "y": {"sub": {"x": 0.25}}}},
    {"node_attributes": {"size": 0.3}, "edge_attributes": {"size": 0.7}},
    {"node_sub": 1 / 3, "edge_del": 2 / 7},
]


class Version:
    """Nodes by name, and edges by the names of their ends. Each is a label with attributes."""

    def __init__(self, directed, nodes, edges):
        self.directed, self.nodes = directed, nodes
        self.edges = {self.ends(*ends): edge for ends, edge in edges.items()}

    def ends(self, *names):
        return names if self.directed else tuple(sorted(names))

    def __str__(self):
        return json.dumps({"directed": self.directed, "nodes": [{"id": name, **node} for name, node in self.nodes.items()],
                           "links": [{"source": u, "target": v, **edge} for (u, v), edge in self.edges.items()]})


def random_version(rng, directed, names):
    def element(labels):
        return {"label": rng.choice(labels), **{key: rng.randrange(3) for key in ("size", "note") if rng.random() < 0.3}}

    rng.shuffle(names)
    return Version(directed, {name: element("ab") for name in names},
                   {ends: element("xy") for ends in itertools.product(names, names) if rng.random() < 0.3})


def price(costs, kind, old, new):
    def of_label(element, op):
        return costs.get(f"{kind}_labels", {}).get(element["label"], {}).get(op, costs.get(f"{kind}_{op}", 1))

    if old is None or new is None:
        return (of_label(old, "del") if old else 0) + (of_label(new, "ins") if new else 0)
    sub = 0.25 if f"{kind}_labels" in costs else costs.get(f"{kind}_sub", 1)
    cost = sub * (old["label"] != new["label"])
    cost += costs.get(f"{kind}_attributes", {}).get("size", 0) * abs(old.get("size", 0) - new.get("size", 0))
    return cost if kind == "node" else min(cost, of_label(old, "del") + of_label(new, "ins"))


def least_cost(a, b, costs):
    free = [name for name in a.nodes if name not in b.nodes]
    best = math.inf
    for images in set(itertools.permutations([name for name in b.nodes if name not in a.nodes] + [None] * len(free), len(free))):
        image = {name: name for name in a.nodes} | {name: to or f"gone {name}" for name, to in zip(free, images)}
        nodes = {image[name]: node for name, node in a.nodes.items()}
        edges = {a.ends(image[u], image[v]): edge for (u, v), edge in a.edges.items()}
        best = min(best, sum(price(costs, kind, old.get(key), new.get(key))
                             for kind, old, new in (("node", nodes, b.nodes), ("edge", edges, b.edges)) for key in {*old, *new}))
    return best


def diff(db, a, b, costs=None):
    return db.rows("SELECT * FROM ged_diff(%s, %s, %s)", str(a), str(b), json.dumps(costs or {}))


def applied(a, rows):
    renamed = {row[2]: row[4] for row in rows if row[1] == "node_sub"}
    parts = {"node": dict(a.nodes), "edge": dict(a.edges)}
    added = {"node": {}, "edge": {}}
    for _, op, u, u2, v, v2, old_label, new_label, old, new, _ in rows:
        kind, action = op.split("_")
        element = {} if action == "ins" else parts[kind].pop(u if kind == "node" else a.ends(u, u2))
        assert element.get("label") == old_label and old.items() <= element.items() and not old.items() & new.items()
        element = {key: value for key, value in element.items() if key not in old}
        if action == "del":
            assert element == {"label": old_label}
        else:
            assert (old_label, old, u) != (new_label, new, v)
            added[kind][v if kind == "node" else a.ends(v, v2)] = {**element, **new, "label": new_label}
    edges = {a.ends(renamed.get(u, u), renamed.get(v, v)): edge for (u, v), edge in parts["edge"].items()}
    return parts["node"] | added["node"], edges | added["edge"]


@pytest.mark.parametrize("costs", COSTS)
def test_against_brute_force(db, costs):
    rng = random.Random(26)
    for case in range(80):
        shared = [f"both {i}" for i in range(rng.randrange(5))]
        a, b = (random_version(rng, case % 2 == 0, shared + [f"{side} {i}" for i in range(rng.randrange(5))]) for side in "ab")
        rows = diff(db, a, b, costs)
        assert sum(row[-1] for row in rows) == pytest.approx(least_cost(a, b, costs), abs=1e-4), (str(a), str(b))
        assert applied(a, rows) == (b.nodes, b.edges)
        assert [row[0] for row in rows] == list(range(1, len(rows) + 1))


@pytest.mark.parametrize("directed", [False, True])
def test_parallel_edges(db, directed):
    """Edges that did not change are in no row, though the costs cannot tell them from those that did."""
    rng = random.Random(7)
    for _ in range(100):
        old, new = (Counter((rng.choice("xy"), rng.randrange(3)) for _ in range(rng.randrange(6))) for _ in "ab")
        ends = rng.choice([(0, 0), (0, 1), (1, 2)])
        a, b = (json.dumps({"nodes": ["kept", "u", "v"], "names": names, "directed": directed, "multigraph": True,
                            "edges": [[*ends, label, {"note": note}] for label, note in edges.elements()]})
                for names, edges in ((["kept", "u", "v"], old), (["kept", "u2", "v2"], new)))
        rows = [row for row in diff(db, a, b) if row[1].startswith("edge")]
        labels = [Counter(label for label, _ in edges.elements()) for edges in (old, new)]
        assert sum(row[-1] for row in rows) == max(old.total(), new.total()) - (labels[0] & labels[1]).total()
        assert len(rows) == max(old.total(), new.total()) - (old & new).total()


@pytest.mark.parametrize("renamed, labels", [(0, 1), (5, 1), (200, 3), (1000, 50), (1999, 2000)])
def test_two_edits_in_a_large_graph(db, renamed, labels):
    rng = random.Random(renamed)
    names = [f"n{i}" for i in range(2000)]
    a = Version(True, {name: {"label": str(i % labels)} for i, name in enumerate(names)},
                {(names[rng.randrange(i)], names[i]): {"label": ""} for i in range(1, 2000) for _ in range(2)})
    image = {name: name for name in names} | {name: f"new {name}" for name in rng.sample(names, renamed)}
    rng.shuffle(names)
    b = Version(True, {image[name]: a.nodes[name] for name in names},
                {(image[u], image[v]): edge for (u, v), edge in rng.sample(list(a.edges.items()), len(a.edges) - 2)})
    rows = diff(db, a, b)
    assert sum(row[-1] for row in rows) == 2 and len(rows) == 2 + renamed
    assert applied(a, rows) == (b.nodes, b.edges)


@pytest.mark.parametrize("a, b, expected", [
    ("CCO", "OCC", []),
    ("CCO", "NCC", [("node_sub", "2", "0", 1)]),
    ('{"nodes": [{"n": 1}, {"n": 2}, {"n": 3}]}', '{"nodes": [{"n": 1}, {"n": 5}, {"n": 3}]}', [("node_sub", "1", "1", 0)]),
    ('{"nodes": ["t", "t", "t"]}', '{"nodes": ["t", "t"], "names": ["0", "2"]}', [("node_del", "1", None, 1)]),
    ('{"nodes": ["x", "y"], "names": [1, "1"]}', '{"nodes": ["y", "x"], "names": ["1", 1]}', []),
    ('{"nodes": [], "graph": {"v": 1}}', '{"nodes": [], "graph": {"v": 2}}', [("graph_sub", None, None, 0)]),
    ('{"nodes": ["t"], "names": ["n"], "edges": [[0, 0]]}',
     '{"nodes": ["t"], "names": ["n"], "edges": [[0, 0]], "directed": true}',
     [("edge_del", "n", None, 1), ("edge_ins", None, "n", 1)]),
])
def test_numbers_names_and_whole_graphs(db, a, b, expected):
    assert db.rows("SELECT op, a_name, b_name, cost FROM ged_diff(%s, %s)", a, b) == expected
