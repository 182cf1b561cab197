"""Inputs past each limit, and a session too short of memory to read them carelessly."""

from __future__ import annotations

import resource
from pathlib import Path

from scripts.session import Session


def many(count: int, pattern: str, separator: str = "") -> str:
    item = f"format('{pattern}', i / 1000, 1000 + i % 1000, i)"
    return f"(SELECT string_agg({item}, '{separator}') FROM generate_series(1, {count}) i)"


def gspan_nodes(count: int) -> str:
    return many(count, "v %3$s C", "\n")


# By the words of the error.
PAST_A_LIMIT = {
    "more than 4096 nodes": [
        """('{"nodes": [' || repeat('"C",', 4000000) || '"C"]}')::graph""",
        "repeat('C', 90000)::graph",
        f"graph_from_gspan({gspan_nodes(5000)} || repeat(E'\\n', 10000000))",
        f"""graph_from_gxl('<gxl><graph>' || {many(5000, '<node id="%3$s"/>')} || '</graph></gxl>')""",
        """graph_from_json(('{"links": [], "nodes": [' || repeat('{},', 100000) || '{}]}')::jsonb)""",
        "graph_from_arrays(array_fill('C'::text, '{3000000}'), NULL, NULL)",
    ],
    "more than 262144 edges": [
        f"""('{{"nodes": [], "edges": [' || {many(263000, "[%s,%s]", ",")} || ']}}')::graph""",
        "graph_from_arrays(array_fill('C'::text, '{2000}'), array_agg(i / 1000), array_agg(1000 + i % 1000))"
        " FROM generate_series(1, 263000) i",
    ],
    "more than 32 MB of names and attributes": [
        """('{"nodes": [' || repeat('{"a": "' || repeat('x', 60000) || '"},', 600) || '""]}')::graph""",
    ],
    "longer than 255 bytes": [
        """('{"nodes": ["' || repeat('x', 256) || '"]}')::graph""",
        "graph_from_json(jsonb_build_object('links', '[]'::jsonb, 'nodes', ARRAY[jsonb_build_object('label', 1e9999)]))",
        "graph_from_arrays(ARRAY[repeat('x', 20000000)], NULL, NULL)",
    ],
    "longer than 1 MB": ["""('{"nodes": ["' || repeat('x', 20000000))::graph"""],
    "longer than 100000 bytes": ["repeat('C', 20000000)::graph"],
    "longer than 1024 bytes": ["graph_from_gspan('v ' || repeat('x', 2000))"],
    "too deeply nested": ["""graph_from_json(('{"nodes": [{"id": ' || repeat('[', 900) || repeat(']', 900) || '}]}')::jsonb)"""],
    "longer than 4 MB": ["graph_from_molblock(repeat('x', 20000000))", "graph_from_gspan(repeat('x', 20000000))"],
    "longer than 128 MB": ["graph_from_graphml(repeat(repeat(' ', 1024), n)) FROM generate_series(131073, 131073) n"],
    "above the limit": [
        "ged_import_model('m', repeat('x', 20000000)::bytea)",
        """ged_approx('C', 'N', costs => '{"node_sub": 1e300}')""",
    ],
    "too large to draw": ["ged_path_svg(repeat('C', 501)::graph, 'C')"],
}


def cap_memory(db: Session) -> None:
    """Leaves the session 200 MB to spare, of which the longest input takes 134, and makes it fail rather than hang."""
    db.rows("SELECT 'C'::graph; SET statement_timeout = '60 s'; SET jit = off")
    backend = db.value("SELECT pg_backend_pid()")
    limit = int(Path(f"/proc/{backend}/statm").read_text().split()[0]) * resource.getpagesize() + 200_000_000
    # The hard limit stays, so that a child process can have its own gigabyte.
    code = f"import resource; resource.prlimit({backend}, resource.RLIMIT_AS, ({limit}, resource.RLIM_INFINITY))"
    db.rows("COPY (SELECT WHERE false) TO PROGRAM %s", f"/usr/bin/python3 -c '{code}'")
    assert str(limit) in Path(f"/proc/{backend}/limits").read_text()
