-- Run on the coordinating server, with the variables host1, port1, host2 and port2 set. Each shard has
--   CREATE EXTENSION pg_ged;  CREATE TABLE compounds (id bigint PRIMARY KEY, g graph);
--   CREATE INDEX ON compounds USING ged (g);

CREATE EXTENSION pg_ged;
CREATE EXTENSION postgres_fdw;

-- `extensions` lets conditions and orders that use pg_ged run on the shard. `fdw_tuple_cost` says that each
-- further row is dear; without it the planner keeps LIMIT to itself.
CREATE SERVER shard1 FOREIGN DATA WRAPPER postgres_fdw
  OPTIONS (host :'host1', port :'port1', dbname 'postgres', extensions 'pg_ged', fdw_tuple_cost '1000',
           async_capable 'true', batch_size '1000');
CREATE SERVER shard2 FOREIGN DATA WRAPPER postgres_fdw
  OPTIONS (host :'host2', port :'port2', dbname 'postgres', extensions 'pg_ged', fdw_tuple_cost '1000',
           async_capable 'true', batch_size '1000');
CREATE USER MAPPING FOR CURRENT_USER SERVER shard1 OPTIONS (user :'USER');
CREATE USER MAPPING FOR CURRENT_USER SERVER shard2 OPTIONS (user :'USER');

-- Inserts and ged_within go through the parent.
CREATE TABLE compounds (id bigint, g graph) PARTITION BY HASH (id);
CREATE FOREIGN TABLE compounds1 PARTITION OF compounds FOR VALUES WITH (MODULUS 2, REMAINDER 0)
  SERVER shard1 OPTIONS (table_name 'compounds');
CREATE FOREIGN TABLE compounds2 PARTITION OF compounds FOR VALUES WITH (MODULUS 2, REMAINDER 1)
  SERVER shard2 OPTIONS (table_name 'compounds');

-- The parent would not pass LIMIT on, so each shard is asked by name. The sub-select works the query out here, so that
-- its costs may come from this server's ged_costs().
CREATE FUNCTION nearest(query graph, k integer, costs jsonb DEFAULT '{}', relative boolean DEFAULT false)
  RETURNS TABLE (id bigint, distance float8) LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT id, g <-> ged_query(query, costs, relative) AS distance FROM (
    (SELECT id, g FROM compounds1 ORDER BY g <-> (SELECT ged_query(query, costs, relative)) LIMIT k)
    UNION ALL
    (SELECT id, g FROM compounds2 ORDER BY g <-> (SELECT ged_query(query, costs, relative)) LIMIT k)
  ) AS candidates ORDER BY distance LIMIT k;
END;
