"""An unprivileged role learns nothing through the index about rows that it may not read."""

import psycopg
import pytest

from regress.jobs import load_compounds, session_as
from scripts.session import Session

NEAREST = "SELECT id, g <-> 'CCOC(C)=O' AS d FROM {} ORDER BY d FETCH FIRST 10 ROWS WITH TIES"
WITHIN = "SELECT id FROM {} WHERE ged_within(g, 'CCOC(C)=O', 5)"


@pytest.fixture(scope="module", autouse=True)
def guarded_table(cluster):
    db = Session(cluster)
    load_compounds(db, "secret")
    db.rows("""CREATE INDEX ON secret USING ged (g); ANALYZE secret; CREATE ROLE guest; CREATE ROLE stranger;
               ALTER TABLE secret ENABLE ROW LEVEL SECURITY; CREATE POLICY thirds ON secret USING (id % 3 = 0);
               CREATE TABLE allowed AS SELECT * FROM secret WHERE id % 3 = 0; GRANT SELECT ON secret, allowed TO guest;
               CREATE SCHEMA traps AUTHORIZATION guest""")


@pytest.mark.parametrize("query", [NEAREST, WITHIN])
def test_row_security_holds(cluster, query):
    guest = session_as(cluster, "guest")
    expected = sorted(guest.rows(query.format("allowed")))
    guest.rows("SET enable_seqscan = off; SET jit = off")
    assert expected and sorted(guest.rows(query.format("secret"))) == expected


@pytest.mark.parametrize("query", [NEAREST, WITHIN])
def test_hidden_rows_do_not_show_in_statistics(cluster, query):
    guest = session_as(cluster, "guest")
    expected = sorted(guest.rows(query.format("allowed")))
    guest.rows("SET enable_seqscan = off; SET jit = off")
    assert sorted(guest.rows(query.format("secret"))) == expected
    assert not any(guest.column("SELECT examined FROM ged_last_search()"))
    assert "examined" not in str(guest.rows("EXPLAIN ANALYZE " + query.format("secret")))


@pytest.mark.parametrize("policy", ["g @> 'Cc1ccccc1C'", "ged_within(g, 'Cc1ccccc1C', 3)", "g <-> 'Cc1ccccc1C' <= 3"])
@pytest.mark.parametrize("query", [
    "SELECT id FROM notes WHERE note::int > 0 ORDER BY id",
    "SELECT id FROM notes WHERE note::int > 0 ORDER BY g <-> 'Cc1ccccc1CC', id LIMIT 900",
    "SELECT id FROM notes JOIN (VALUES ('CC'::graph, 0), ('CO', 0)) v (q, k) ON note::int > k ORDER BY g <-> q, id LIMIT 900",
])
def test_no_condition_of_the_user_sees_a_row_before_the_policy(cluster, db, policy, query):
    db.rows(f"""DROP TABLE IF EXISTS notes;
                CREATE TABLE notes AS SELECT *, CASE WHEN {policy} THEN '1' ELSE 'hidden' END AS note FROM secret;
                CREATE INDEX ON notes USING ged (g); ANALYZE notes; GRANT SELECT ON notes TO guest;
                ALTER TABLE notes ENABLE ROW LEVEL SECURITY; CREATE POLICY near ON notes USING ({policy})""")
    guest = session_as(cluster, "guest")
    guest.rows("SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off")
    assert "Index Cond" in str(guest.rows("EXPLAIN " + query))
    assert guest.rows(query) == db.rows(query.replace("note::int >", "note = '1' AND 1 >")) != []


def test_a_role_without_grants(cluster):
    stranger = session_as(cluster, "stranger")
    assert stranger.value("SELECT 'CC'::graph <-> 'CO'") == 1
    for statement in (
        NEAREST.format("secret"),
        "SELECT ged_score('SELECT 1, g, g FROM secret', 't')",
        "SELECT ged_train('mine', 'TABLE secret')",
        "SELECT ged_train_costs('mine', 'SELECT g, g, 0 FROM secret')",
        "SELECT ged_import_model('mine', ged_export_model('molecules'))",
        "DELETE FROM ged_models",
        "TABLE ged_job_queue",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            stranger.rows(statement)


def test_a_hostile_search_path_changes_no_answer(cluster, db):
    queries = [WITHIN.format("public.secret") + " ORDER BY id", "SELECT ged_predict('CC', 'CCO', 'molecules')",
               "SELECT name FROM public.ged_models"]
    expected = [db.rows(query) for query in queries]
    session_as(cluster, "guest").rows("""
        CREATE TYPE traps.ged_ball AS (); CREATE TABLE traps.ged_model_store ();
        CREATE FUNCTION traps.spring(graph, public.ged_ball) RETURNS boolean LANGUAGE plpgsql AS 'BEGIN RAISE ''sprung''; END';
        CREATE OPERATOR traps.<@ (LEFTARG = graph, RIGHTARG = public.ged_ball, FUNCTION = traps.spring);
        CREATE FUNCTION traps.octet_length(bytea) RETURNS int LANGUAGE plpgsql AS 'BEGIN RAISE ''sprung''; END'""")
    db.rows("SET search_path = traps, public, pg_catalog; SET enable_seqscan = off; SET jit = off")
    assert [db.rows(query) for query in queries] == expected
