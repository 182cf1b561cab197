"""These tests need nothing but the package pg_ged, and a server that the PG* variables name."""

import psycopg
import pytest

from pg_ged.psycopg import register_graph


@pytest.fixture
def db():
    with psycopg.connect(autocommit=True) as connection:
        connection.execute("CREATE EXTENSION IF NOT EXISTS pg_ged")
        register_graph(connection)
        yield connection
        connection.execute("DROP TABLE IF EXISTS compounds, scores")
