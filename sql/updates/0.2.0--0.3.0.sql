\echo Use "ALTER EXTENSION pg_ged UPDATE" to load this file. \quit

-- The type

COMMENT ON TYPE graph IS 'a labelled graph, perhaps with directions, names and attributes, written as JSON or SMILES';

-- Hash indexes and partitions refer to this function by its OID, so they keep working.
ALTER FUNCTION graph_hash(graph) RENAME TO graph_hash_stored;
CREATE FUNCTION graph_hash(g graph) RETURNS uuid
  AS 'MODULE_PATHNAME', 'graph_identity_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_hash IS 'equal for graphs that differ only in names and numbering';
CREATE FUNCTION graph_strip(g graph, keep text[] DEFAULT '{}') RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION graph_strip IS 'the graph without its names, and without the attributes that are not listed';
CREATE FUNCTION graph_is_directed(g graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION graph_is_directed IS 'whether the edges have directions';

DROP FUNCTION graph_nodes, graph_edges;
CREATE FUNCTION graph_nodes(g graph)
  RETURNS TABLE (node integer, label text, name text, attributes jsonb)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 25;
COMMENT ON FUNCTION graph_nodes IS 'the nodes, numbered from 0, with their labels, names and attributes';
CREATE FUNCTION graph_edges(g graph)
  RETURNS TABLE (source integer, target integer, label text, attributes jsonb)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 25;
COMMENT ON FUNCTION graph_edges IS 'the edges, with their labels and attributes';

-- Molecules

-- Readers

DROP FUNCTION graph_from_json, graph_from_graphml, graph_from_gxl, graph_from_gspan, graph_from_arrays, graphs_from_gspan;
CREATE FUNCTION graph_from_json(content jsonb, node_label text DEFAULT 'label', edge_label text DEFAULT 'label',
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_json IS 'a graph in NetworkX node-link form';
CREATE FUNCTION graph_from_graphml(content text, node_label text DEFAULT 'label', edge_label text DEFAULT 'label',
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_graphml IS 'the graph in a GraphML document';
CREATE FUNCTION graph_from_gxl(content text, node_label text DEFAULT 'label', edge_label text DEFAULT 'label',
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_gxl IS 'the graph in a GXL document';
CREATE FUNCTION graph_from_gspan(content text, edge_labels boolean DEFAULT true, drop_loops boolean DEFAULT false,
    directed boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_from_gspan IS 'one graph in gSpan text';
CREATE FUNCTION graph_from_arrays(node_labels text[], sources bigint[], targets bigint[],
    edge_labels text[] DEFAULT NULL, node_ids bigint[] DEFAULT NULL, drop_loops boolean DEFAULT false,
    directed boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_from_arrays IS 'a graph from the columns of a node table and an edge table';
CREATE FUNCTION graphs_from_gspan(content text, edge_labels boolean DEFAULT true, drop_loops boolean DEFAULT false,
    directed boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS TABLE (line integer, name text, properties jsonb, graph graph, error text)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graphs_from_gspan IS 'each record of a gSpan file, with its graph or why it has none';

-- Distances and the index

-- Models

-- A publisher's change then finds only a model of the same owner.
CREATE UNIQUE INDEX ged_model_store_identity ON ged_model_store (name, owner);
ALTER TABLE ged_model_store REPLICA IDENTITY USING INDEX ged_model_store_identity;

CREATE FUNCTION ged_check_model_row() RETURNS trigger AS 'MODULE_PATHNAME' LANGUAGE C;
REVOKE EXECUTE ON FUNCTION ged_check_model_row FROM PUBLIC;
COMMENT ON FUNCTION ged_check_model_row IS 'internal: checks and stores the models of a dump or a publisher';
CREATE TRIGGER check_row BEFORE INSERT OR UPDATE OR DELETE ON ged_model_store
  FOR EACH ROW EXECUTE FUNCTION ged_check_model_row();
ALTER TABLE ged_model_store ENABLE ALWAYS TRIGGER check_row;

-- The job queue

-- The view lets go of the two columns until it is defined below. Dropping it would fail under a user's own views.
CREATE OR REPLACE VIEW ged_jobs AS
SELECT id, kind, state, NULL::regrole AS submitter, NULL::text AS target, device, progress, NULL::interval AS time_left,
       rows_written, error, NULL::jsonb AS seconds, submitted_at, started_at, finished_at
FROM ged_job_queue;
ALTER TABLE ged_job_queue ALTER submitter TYPE text USING submitter::oid, ALTER target TYPE text USING target::oid;

CREATE FUNCTION ged_discard_replicated_job() RETURNS trigger AS 'MODULE_PATHNAME' LANGUAGE C;
REVOKE EXECUTE ON FUNCTION ged_discard_replicated_job FROM PUBLIC;
COMMENT ON FUNCTION ged_discard_replicated_job IS 'internal: keeps a publisher''s jobs out of a subscriber';
CREATE TRIGGER discard_replicated BEFORE INSERT OR UPDATE OR DELETE ON ged_job_queue
  FOR EACH ROW EXECUTE FUNCTION ged_discard_replicated_job();
CREATE TRIGGER discard_replicated BEFORE INSERT OR UPDATE OR DELETE ON ged_job_input
  FOR EACH ROW EXECUTE FUNCTION ged_discard_replicated_job();
ALTER TABLE ged_job_queue ENABLE REPLICA TRIGGER discard_replicated;
ALTER TABLE ged_job_input ENABLE REPLICA TRIGGER discard_replicated;

-- Joins and scoring

ALTER TABLE ged_job_queue ADD cpu_reason text;

CREATE OR REPLACE VIEW ged_jobs WITH (security_barrier) AS
SELECT id, kind, shown.state, submitter::oid::regrole, coalesce(target::oid::regclass::text, model_name) AS target,
       device, progress,
       CASE WHEN shown.state = 'running' AND progress > progress_at_start + 1e-6 THEN
         date_trunc('second', (clock_timestamp() - started_at) * ((1 - progress) / (progress - progress_at_start)))
       END AS time_left,
       rows_written, error,
       jsonb_build_object('reading', reading_seconds, 'filtering', filtering_seconds, 'inference', inference_seconds,
                          'search', search_seconds, 'writing', writing_seconds) AS seconds,
       submitted_at, started_at, finished_at, cpu_reason
FROM ged_job_queue AS job,
     LATERAL (SELECT CASE WHEN job.state NOT IN ('queued', 'running') THEN job.state
                          WHEN ged_job_is_interrupted(job.id) THEN 'interrupted'
                          ELSE job.state END) AS shown (state)
WHERE pg_has_role(submitter::oid, 'USAGE');

-- Privileges

-- So that a database's owner can restore its dump. The table's trigger decides what each row becomes.
GRANT INSERT ON ged_model_store TO pg_database_owner;
-- A dump would set the comment again, which only the extension's owner may do.
COMMENT ON EXTENSION pg_ged IS NULL;
