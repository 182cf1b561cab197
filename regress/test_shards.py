"""The recipe for two servers gives the answers of one, from the shards' indexes."""

from regress.jobs import load_compounds
from regress.workload import SMALL, wait_until
from scripts.shards import sharded, spread

QUERIES = SMALL[5:2000:200]


def test_shards_equal_a_single_server(cluster):
    with sharded(cluster) as (db, shards):
        load_compounds(db, "loaded")
        db.rows("INSERT INTO single TABLE loaded")
        spread(db, shards)
        assert all(shard.value("SELECT count(*) FROM compounds") > len(SMALL) / 3 for shard in shards)
        for query in QUERIES:
            within = "SELECT id FROM {} WHERE ged_within(g, %s, 4) ORDER BY id"
            assert db.rows(within.format("compounds"), query) == db.rows(within.format("single"), query)
            found = db.rows("SELECT * FROM nearest(%s, 10)", query)
            tied = db.rows("SELECT id, g <-> %s AS d FROM single ORDER BY d FETCH FIRST 10 ROWS WITH TIES", query)
            assert [distance for _, distance in found] == [distance for _, distance in tied[:10]]
            assert len(set(found) & set(tied)) == 10

            scanned = "SELECT ged_relative(%s, g, ged_costs('mces')) + 0 FROM single ORDER BY 1 LIMIT 5"
            assert db.column("SELECT distance FROM nearest(%s, 5, ged_costs('mces'), true)", query) == db.column(scanned, query)

        plan = db.column("EXPLAIN VERBOSE SELECT * FROM nearest('CCO', 10, ged_costs('mces'))")
        assert sum("Remote SQL" in line and "<->" in line and "LIMIT 10" in line for line in plan) == 2
        db.connection.close()
        scans = "SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'compounds_ged'"
        wait_until(lambda: all(shard.value(scans) == 3 * len(QUERIES) for shard in shards), seconds=30)
