"""Prints the syntax tree of each function in some Python files, as JSON Lines for pg_ged_load."""

import ast
import json
import sys
from pathlib import Path


def tree_of(function: ast.FunctionDef, file: str) -> str:
    """Labels are the kinds of nodes, so a copy with other names or constants is at distance 0."""
    nodes: list[ast.AST] = [function]
    edges = []
    for parent, node in enumerate(nodes):
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and not isinstance(child, ast.expr_context):
                    edges.append([parent, len(nodes), field])
                    nodes.append(child)
    about = {"name": function.name, "source": f"{file}:{function.lineno}"}
    return json.dumps({"graph": about, "directed": True, "nodes": [type(node).__name__ for node in nodes], "edges": edges})


for file in sys.argv[1:]:
    for part in ast.walk(ast.parse(Path(file).read_bytes())):
        if isinstance(part, ast.FunctionDef):
            print(tree_of(part, file))
