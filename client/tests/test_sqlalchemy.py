import warnings

import pytest

from pg_ged import Graph, edit_path

sqlalchemy = pytest.importorskip("sqlalchemy", "2", "SQLAlchemy speaks to psycopg 3 from version 2; .ci/run has one")
orm = pytest.importorskip("sqlalchemy.orm")
GRAPH = pytest.importorskip("pg_ged.sqlalchemy").GRAPH
SMILES = ["CCO", "CCN", "c1ccccc1O", "c1ccncc1"]


class Compound(orm.declarative_base()):
    __tablename__ = "compounds"
    __table_args__ = (sqlalchemy.Index("compounds_ged", "g", postgresql_using="ged"),)
    id = sqlalchemy.Column(sqlalchemy.Integer, primary_key=True)
    g = sqlalchemy.Column(GRAPH)


@pytest.fixture
def session(db):
    engine = sqlalchemy.create_engine("postgresql+psycopg://")
    Compound.metadata.create_all(engine)
    with orm.Session(engine) as opened:
        opened.add_all([Compound(id=number, g=smiles) for number, smiles in enumerate([*SMILES, None])])
        opened.commit()
        yield opened
    engine.dispose()


@pytest.mark.parametrize("narrow, ids", [
    (lambda query: query.order_by(Compound.g.distance("CN")).limit(2), [1, 0]),
    (lambda query: query.order_by(Compound.g.distance(Graph("c1ccccc1"), "mces", relative=True)).limit(1), [2]),
    (lambda query: query.where(Compound.g.distance("CCO") < 1), [0]),
    (lambda query: query.where(Compound.g.within("CCS", 0.5, {"node_labels": {"S": {"sub": {"O": 0.5}}}})), [0]),
    (lambda query: query.where(Compound.g.contains("c1ccccc1")), [2]),
    (lambda query: query.where(Compound.g.contains_within("c1cnncc1", max_edits=1)), [3]),
])
def test_queries_use_the_index(session, narrow, ids):
    query = narrow(sqlalchemy.select(Compound.id))
    session.execute(sqlalchemy.text("SET enable_seqscan = off"))
    assert session.scalars(query).all() == ids
    assert session.scalar(sqlalchemy.text("SELECT count(*) FROM ged_last_search() WHERE examined > 0")) > 0


def test_values_joins_and_pictures(session):
    other = orm.aliased(Compound)
    near = sqlalchemy.select(Compound.id, other.id).join(other, Compound.g.within(other.g, 1)).where(Compound.id < other.id)
    assert session.execute(near).all() == [(0, 1)]
    ethanol = session.get(Compound, 0).g
    assert isinstance(ethanol, Graph) and session.get(Compound, 4).g is None
    assert session.scalar(sqlalchemy.select(Compound.id).where(Compound.g == ethanol)) == 0
    for connection in (session, session.connection(), session.get_bind()):
        assert edit_path(connection, ethanol, "CCN").distance == 1


def test_reflection(session):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        table = sqlalchemy.Table("compounds", sqlalchemy.MetaData(), autoload_with=session.connection())
    assert isinstance(table.c.g.type, GRAPH)


def test_contains_refuses_a_number_of_edits():
    with pytest.raises(TypeError, match="max_edits"):
        Compound.g.contains("c1cnncc1", max_edits=1)
