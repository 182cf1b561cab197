"""A publication carries users' tables and models to a subscriber, and no job."""

import itertools

import psycopg
import pytest

from regress.jobs import ONE_PAIR, add_costs, finish, session_as, start_endless, state_of
from regress.workload import wait_until
from scripts.session import Session

MODELS = "SELECT name, owner, shared, checksum, created_at FROM ged_models WHERE NOT shipped ORDER BY name"
ODD_NAME = '"near @ ""pairs""; --"'
marks = itertools.count()


class Pair:
    def __init__(self, publisher, subscriber):
        self.source, self.copy = Session(publisher), Session(subscriber)
        self.ann = session_as(publisher, "ann")

    def catch_up(self):
        mark = next(marks)
        self.source.rows("INSERT INTO marks VALUES (%s, 'CCO')", mark)
        wait_until(lambda: self.copy.rows("SELECT FROM marks WHERE id = %s AND g = 'CCO'", mark))

    def wait_for_sync(self):
        wait_until(lambda: not self.copy.rows("SELECT FROM pg_subscription_rel WHERE srsubstate <> 'r'"))


@pytest.fixture(scope="module")
def pair(cluster):
    """Before the first sync, each side has a job 1 that is not done. The subscriber lacks the publisher's roles."""
    Session(cluster).rows("ALTER SYSTEM SET wal_level = logical")
    cluster.stop("fast")
    cluster.start()
    other = cluster.installation.new_cluster("subscriber", port=5450)
    with (other.data / "postgresql.conf").open("a") as settings:
        print("wal_retrieve_retry_interval = 100ms", file=settings)
    with other.running():
        Session(cluster).rows("""CREATE ROLE ann; GRANT CREATE ON SCHEMA public TO ann;
            GRANT EXECUTE ON FUNCTION ged_join, ged_score, ged_import_model TO ann;
            CREATE ROLE sender LOGIN REPLICATION IN ROLE pg_read_all_data""")
        pair = Pair(cluster, other)
        pair.copy.rows("CREATE EXTENSION pg_ged")
        for side, submitter in ((pair.source, pair.ann), (pair.copy, pair.copy)):
            side.rows("CREATE TABLE marks (id int PRIMARY KEY, g graph)")
            submitter.rows("SELECT ged_cancel(%s)", start_endless(submitter))
        add_costs(pair.ann, "early", 1)
        add_costs(pair.ann, "public", 1)
        pair.ann.rows("SELECT ged_share_model('public')")
        pair.source.rows("CREATE PUBLICATION everything FOR ALL TABLES")
        address = f"host={cluster.host} port={cluster.port} dbname=postgres user=sender"
        pair.copy.rows("CREATE SUBSCRIPTION everything CONNECTION %s PUBLICATION everything", address)
        pair.wait_for_sync()
        yield pair


def test_the_first_sync_brings_models(pair):
    assert pair.copy.rows(MODELS) == pair.source.rows(MODELS) != []
    assert pair.copy.value("SELECT ged_predict('CCO', 'CCN', 'molecules')") > 0


def test_jobs_stay_on_their_server(pair):
    own_jobs = "SELECT *, (SELECT count(*) FROM ged_job_input) FROM ged_job_queue"
    before = pair.copy.rows(own_jobs)
    finish(pair.ann, "ged_join($$VALUES (1, 'CC'::graph), (2, 'CO')$$, NULL, %s, max_distance => 1)", ODD_NAME)
    finish(pair.ann, "ged_score($$SELECT 'ab'::char(2), 'CC'::graph, 'CO'::graph$$, 'scores')")
    pair.ann.rows("SELECT ged_resume(1)")
    pair.ann.rows("SELECT ged_drop_job(1)")
    pair.catch_up()
    pair.copy.rows("ALTER SUBSCRIPTION everything REFRESH PUBLICATION")
    pair.wait_for_sync()
    assert (pair.copy.rows(f"TABLE {ODD_NAME}"), pair.copy.rows("TABLE scores")) == ([(1, 2, 1)], [("ab", 1)])
    assert pair.copy.rows(own_jobs) == before and state_of(pair.copy, 1) == "cancelled"

    pair.copy.rows("SET session_replication_role = replica")
    finish(pair.copy, f"ged_score({ONE_PAIR}, 'own')")
    pair.copy.rows("RESET session_replication_role")
    assert pair.copy.rows("TABLE own") == [(1, 1)]


def test_models_follow_the_publisher(pair):
    add_costs(pair.ann, "early", 2)
    add_costs(pair.ann, "late", 3)
    add_costs(pair.ann, "brief", 4)
    pair.ann.rows("SELECT ged_drop_model('brief'), ged_share_model('late'), ged_share_model('public', false)")
    pair.catch_up()
    assert pair.copy.rows(MODELS) == pair.source.rows(MODELS)
    assert pair.copy.value("SELECT ged_exact('C', 'N', ged_costs('early'))") == 2


def test_a_subscribers_own_model_is_kept(pair):
    add_costs(pair.copy, "shared", 0.5)
    add_costs(pair.ann, "shared", 1)
    add_costs(pair.ann, "shared", 1.5)
    pair.ann.rows("SELECT ged_drop_model('shared')")
    pair.catch_up()
    assert pair.copy.value("SELECT ged_exact('C', 'N', ged_costs('shared'))") == 0.5


def test_a_new_target_can_be_replaced(pair):
    submit = """ged_score($$VALUES (1, 'CC'::graph, %s::graph), (1, 'C', 'C'), (NULL, 'C', NULL)$$, 'nightly',
                          if_exists => 'replace')"""
    finish(pair.ann, submit, "CO")
    pair.catch_up()
    pair.copy.rows("ALTER SUBSCRIPTION everything REFRESH PUBLICATION")
    pair.wait_for_sync()
    finish(pair.ann, submit, "OO")
    pair.catch_up()
    assert pair.copy.rows("TABLE nightly ORDER BY distance") == [(1, 0), (1, 2), (None, None)]


def test_a_publication_of_a_schema_goes_on(cluster, pair):
    """It lacks pg_ged's tables at first, and the subscriber lacks one of its schemas."""
    for side in pair.source, pair.copy:
        side.rows("CREATE DATABASE partial")
    source, copy = Session(cluster, "partial"), Session(pair.copy.cluster, "partial")
    for side in source, copy:
        side.rows("CREATE EXTENSION pg_ged; CREATE SCHEMA app; CREATE TABLE app.scores (id int, distance float8)")
    source.rows("CREATE SCHEMA results; CREATE PUBLICATION schemas FOR TABLES IN SCHEMA app, results")
    address = f"host={cluster.host} port={cluster.port} dbname=partial user=sender"
    copy.rows("CREATE SUBSCRIPTION schemas CONNECTION %s PUBLICATION schemas", address)
    with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState, match="would halt the subscribers of publication schemas"):
        source.rows(f"SELECT ged_score({ONE_PAIR}, 'results.new')")
    finish(source, f"ged_score({ONE_PAIR}, 'unpublished')")

    def refresh():
        copy.rows("ALTER SUBSCRIPTION schemas REFRESH PUBLICATION")
        wait_until(lambda: not copy.rows("SELECT FROM pg_subscription_rel WHERE srsubstate <> 'r'"))

    source.rows("ALTER PUBLICATION schemas ADD TABLE ged_job_input")
    refresh()
    finish(source, f"ged_score({ONE_PAIR}, 'results.new')")
    finish(source, f"ged_score({ONE_PAIR}, 'app.scores', if_exists => 'append')")
    wait_until(lambda: copy.rows("TABLE app.scores"))
    refresh()
    assert copy.rows("TABLE results.new") == [(1, 1)]
