import pytest

from scripts.cluster import temporary_cluster
from scripts.session import Session


@pytest.fixture(scope="module")
def cluster():
    with temporary_cluster() as running:
        session = Session(running)
        session.rows("CREATE EXTENSION pg_ged")
        # A worker's snapshot would keep a test's VACUUM from removing rows.
        session.rows("ALTER SYSTEM SET autovacuum = off")
        session.rows("SELECT pg_reload_conf()")
        session.connection.close()
        yield running


@pytest.fixture
def db(cluster):
    session = Session(cluster)
    yield session
    session.connection.close()
