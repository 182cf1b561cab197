import pytest

from scripts.cluster import temporary_cluster
from scripts.session import Session


@pytest.fixture(scope="module")
def cluster():
    with temporary_cluster() as running:
        Session(running).rows("CREATE EXTENSION pg_ged")
        yield running


@pytest.fixture
def db(cluster):
    session = Session(cluster)
    yield session
    session.connection.close()
