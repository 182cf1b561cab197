"""Graph edit distance in PostgreSQL. pg_ged.psycopg and pg_ged.sqlalchemy connect the graph type to those libraries."""

from .graph import Graph
from .jobs import wait
from .pictures import Edit, EditPath, Picture, edit_path, picture

__all__ = ["Edit", "EditPath", "Graph", "Picture", "edit_path", "picture", "wait"]
