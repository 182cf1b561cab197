\echo Use "ALTER EXTENSION pg_ged UPDATE" to load this file. \quit

COMMENT ON FUNCTION graph_in(cstring) IS 'reads a graph from JSON or SMILES';
COMMENT ON FUNCTION graph_out(graph) IS 'writes a graph as JSON';
COMMENT ON FUNCTION graph_recv(internal) IS 'checks a graph in binary form';
COMMENT ON FUNCTION graph_send(graph) IS 'a graph in binary form';
COMMENT ON CAST (text AS graph) IS 'reads JSON or SMILES';
COMMENT ON CAST (varchar AS graph) IS 'reads JSON or SMILES';
COMMENT ON CAST (json AS graph) IS 'reads the JSON form of a graph';
COMMENT ON CAST (jsonb AS graph) IS 'reads the JSON form of a graph';

COMMENT ON FUNCTION graph_node_count(graph) IS 'the number of nodes';
COMMENT ON FUNCTION graph_edge_count(graph) IS 'the number of edges';
COMMENT ON FUNCTION graph_nodes(graph) IS 'the nodes, numbered from 0, with their labels';
COMMENT ON FUNCTION graph_edges(graph) IS 'the edges, with their labels';

COMMENT ON FUNCTION graph_eq(graph, graph) IS 'implements =';
COMMENT ON FUNCTION graph_ne(graph, graph) IS 'implements <>';
COMMENT ON FUNCTION graph_lt(graph, graph) IS 'implements <';
COMMENT ON FUNCTION graph_le(graph, graph) IS 'implements <=';
COMMENT ON FUNCTION graph_gt(graph, graph) IS 'implements >';
COMMENT ON FUNCTION graph_ge(graph, graph) IS 'implements >=';
COMMENT ON FUNCTION graph_cmp(graph, graph) IS 'compares graphs as stored, for B-trees';
COMMENT ON FUNCTION graph_hash(graph) IS 'hashes a graph as stored';
COMMENT ON FUNCTION graph_hash_extended(graph, bigint) IS 'hashes a graph as stored, with a seed';
COMMENT ON OPERATOR = (graph, graph) IS 'equal as stored, numbering included; see graph_canonical';
COMMENT ON OPERATOR <> (graph, graph) IS 'different as stored';
COMMENT ON OPERATOR < (graph, graph) IS 'before, in the order of the stored bytes';
COMMENT ON OPERATOR <= (graph, graph) IS 'equal or before, in the order of the stored bytes';
COMMENT ON OPERATOR > (graph, graph) IS 'after, in the order of the stored bytes';
COMMENT ON OPERATOR >= (graph, graph) IS 'equal or after, in the order of the stored bytes';
COMMENT ON OPERATOR CLASS graph_ops USING btree IS 'sorts graphs as stored';
COMMENT ON OPERATOR FAMILY graph_ops USING btree IS 'sorts graphs as stored';
COMMENT ON OPERATOR CLASS graph_ops USING hash IS 'hashes graphs as stored';
COMMENT ON OPERATOR FAMILY graph_ops USING hash IS 'hashes graphs as stored';

COMMENT ON FUNCTION ged_distance(graph, graph) IS 'implements <->';
COMMENT ON FUNCTION ged_within_support(internal) IS 'lets the planner answer ged_within from a ged index';
COMMENT ON TYPE ged_ball IS 'the graphs within a distance of a center: ged_within as an index condition';
COMMENT ON FUNCTION ged_in_ball(graph, ged_ball) IS 'implements <@';
COMMENT ON OPERATOR <@ (graph, ged_ball) IS 'ged_within as an index condition';
COMMENT ON FUNCTION ged_handler(internal) IS 'the entry point of the ged access method';
COMMENT ON OPERATOR CLASS graph_ops USING ged IS 'nearest graphs by <->, and graphs within a distance';
COMMENT ON OPERATOR FAMILY graph_ops USING ged IS 'nearest graphs by <->, and graphs within a distance';
-- Readers. They take content, never a path on the server.

CREATE FUNCTION graph_from_molblock(molblock text, hydrogens boolean DEFAULT false, charges boolean DEFAULT false,
    largest_fragment boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION graph_from_molblock(text, boolean, boolean, boolean) IS
  'a V2000 or V3000 molblock as a graph of atoms and bonds';

CREATE FUNCTION graph_from_json(content jsonb, node_label text DEFAULT 'label', edge_label text DEFAULT 'label',
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_json(jsonb, text, text, boolean, boolean) IS 'a graph in NetworkX node-link form';

CREATE FUNCTION graph_from_graphml(content text, node_label text DEFAULT 'label', edge_label text DEFAULT 'label',
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_graphml(text, text, text, boolean, boolean) IS 'the graph in a GraphML document';

CREATE FUNCTION graph_from_gxl(content text, node_label text DEFAULT 'label', edge_label text DEFAULT 'label',
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_gxl(text, text, text, boolean, boolean) IS 'the graph in a GXL document';

CREATE FUNCTION graph_from_gspan(content text, edge_labels boolean DEFAULT true, drop_loops boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_from_gspan(text, boolean, boolean) IS 'one graph in gSpan text';

-- Not strict: array_agg gives NULL for a graph without edges.
CREATE FUNCTION graph_from_arrays(node_labels text[], sources bigint[], targets bigint[],
    edge_labels text[] DEFAULT NULL, node_ids bigint[] DEFAULT NULL, drop_loops boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_from_arrays(text[], bigint[], bigint[], text[], bigint[], boolean) IS
  'a graph from the columns of a node table and an edge table';

CREATE FUNCTION graphs_from_sdf(content text, hydrogens boolean DEFAULT false, charges boolean DEFAULT false,
    largest_fragment boolean DEFAULT false)
  RETURNS TABLE (line integer, name text, properties jsonb, graph graph, error text)
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION graphs_from_sdf(text, boolean, boolean, boolean) IS
  'each record of an SD file, with its graph or why it has none';

CREATE FUNCTION graphs_from_smi(content text, hydrogens boolean DEFAULT false, charges boolean DEFAULT false,
    largest_fragment boolean DEFAULT false, smiles_column text DEFAULT '', name_column text DEFAULT '')
  RETURNS TABLE (line integer, name text, properties jsonb, graph graph, error text)
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION graphs_from_smi(text, boolean, boolean, boolean, text, text) IS
  'each line of a SMILES file, with its graph or why it has none';

CREATE FUNCTION graphs_from_gspan(content text, edge_labels boolean DEFAULT true, drop_loops boolean DEFAULT false)
  RETURNS TABLE (line integer, name text, properties jsonb, graph graph, error text)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graphs_from_gspan(text, boolean, boolean) IS
  'each record of a gSpan file, with its graph or why it has none';
-- Pictures of edit paths

-- Stable, since the drawing depends on the RDKit that is installed.
CREATE FUNCTION ged_path_svg(a graph, b graph, costs jsonb DEFAULT '{}', effort float8 DEFAULT 1,
    method text DEFAULT 'auto')
  RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 200000;
COMMENT ON FUNCTION ged_path_svg(graph, graph, jsonb, float8, text) IS
  'a and b as an SVG picture, with the edits of ged_path coloured';

CREATE FUNCTION ged_path_dot(a graph, b graph, costs jsonb DEFAULT '{}', effort float8 DEFAULT 1,
    method text DEFAULT 'auto')
  RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION ged_path_dot(graph, graph, jsonb, float8, text) IS
  'a and b as Graphviz source, with the edits of ged_path coloured';
CREATE FUNCTION ged_soft(a graph, b graph, costs jsonb DEFAULT '{}', alpha float8 DEFAULT 20, beta float8 DEFAULT 95)
  RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION ged_soft(graph, graph, jsonb, float8, float8) IS
  'a differentiable estimate of BRANCH''s lower bound; itself no bound';

CREATE FUNCTION ged_soft_gradient(a graph, b graph, costs jsonb DEFAULT '{}', alpha float8 DEFAULT 20,
    beta float8 DEFAULT 95)
  RETURNS jsonb
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1500;
COMMENT ON FUNCTION ged_soft_gradient(graph, graph, jsonb, float8, float8) IS
  'the derivative of ged_soft by each cost, shaped like the costs';

CREATE FUNCTION ged_soft_matching(a graph, b graph, costs jsonb DEFAULT '{}', alpha float8 DEFAULT 20,
    beta float8 DEFAULT 95)
  RETURNS TABLE (a_node integer, b_node integer, weight float8)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000 ROWS 700;
COMMENT ON FUNCTION ged_soft_matching(graph, graph, jsonb, float8, float8) IS
  'the soft assignment behind ged_soft; a NULL node is the dummy';

CREATE FUNCTION ged_soft_mapping(a graph, b graph, costs jsonb DEFAULT '{}', alpha float8 DEFAULT 20,
    beta float8 DEFAULT 95)
  RETURNS integer[]
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 3000;
COMMENT ON FUNCTION ged_soft_mapping(graph, graph, jsonb, float8, float8) IS
  'ged_mapping with method soft, at any alpha and beta';

-- Everyone may read the table and it has no row security, so that any role's pg_dump works. Only the functions
-- below and finished jobs write to it. The owner is a name, so that a dump restores where the role is missing.
-- extension/models/store.cpp reads the first five columns by position.
CREATE TABLE ged_model_store (
  name text COLLATE "C" PRIMARY KEY,
  owner name NOT NULL,
  kind text NOT NULL,
  checksum bytea NOT NULL,
  file bytea NOT NULL,
  shipped boolean NOT NULL,
  created_at timestamptz NOT NULL,
  vocabulary json,
  parameters jsonb NOT NULL,
  metrics jsonb NOT NULL,
  CONSTRAINT ged_model_is_intact CHECK (checksum OPERATOR(pg_catalog.=) pg_catalog.sha256(file))
);
ALTER TABLE ged_model_store ALTER file SET STORAGE EXTERNAL;
SELECT pg_catalog.pg_extension_config_dump('ged_model_store', 'WHERE NOT shipped');
COMMENT ON TABLE ged_model_store IS 'the models as safetensors files; ged_models is the view for reading';

CREATE VIEW ged_models AS
  SELECT name, kind, owner, shipped, created_at, pg_catalog.octet_length(file) AS bytes,
         pg_catalog.encode(checksum, 'hex') AS checksum, vocabulary, parameters, metrics
  FROM ged_model_store;
COMMENT ON VIEW ged_models IS 'the MATA* models and learned costs of this database';

CREATE FUNCTION ged_export_model(name text) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION ged_export_model(text) IS 'a model as a safetensors file';

CREATE FUNCTION ged_import_model(name text, file bytea) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE COST 10000;
REVOKE EXECUTE ON FUNCTION ged_import_model(text, bytea) FROM PUBLIC;
COMMENT ON FUNCTION ged_import_model(text, bytea) IS
  'checks a safetensors file and stores it, replacing your model of that name';

CREATE FUNCTION ged_drop_model(name text, if_exists boolean DEFAULT false) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION ged_drop_model(text, boolean) IS 'removes a model of yours';
CREATE FUNCTION ged_approx(a graph, b graph, model text, top_k integer DEFAULT 6, method text DEFAULT 'auto',
    costs jsonb DEFAULT '{}', effort float8 DEFAULT 1)
  RETURNS float8
  AS 'MODULE_PATHNAME', 'ged_approx_with_model' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION ged_approx(graph, graph, text, integer, text, jsonb, float8) IS
  'the cost of a short edit path from a to b, found with the help of a model';

CREATE FUNCTION ged_mapping(a graph, b graph, model text, top_k integer DEFAULT 6, method text DEFAULT 'auto',
    costs jsonb DEFAULT '{}', effort float8 DEFAULT 1)
  RETURNS integer[]
  AS 'MODULE_PATHNAME', 'ged_mapping_with_model' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION ged_mapping(graph, graph, text, integer, text, jsonb, float8) IS
  'the node mapping behind ged_approx with a model';

CREATE FUNCTION ged_path(a graph, b graph, model text, top_k integer DEFAULT 6, method text DEFAULT 'auto',
    costs jsonb DEFAULT '{}', effort float8 DEFAULT 1)
  RETURNS TABLE (step integer, op text, a_node integer, a_node2 integer, b_node integer, b_node2 integer,
                 old_label text, new_label text, cost float8)
  AS 'MODULE_PATHNAME', 'ged_path_with_model' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 20000 ROWS 20;
COMMENT ON FUNCTION ged_path(graph, graph, text, integer, text, jsonb, float8) IS
  'the edit path behind ged_approx with a model';

CREATE FUNCTION ged_predict(a graph, b graph, model text) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION ged_predict(graph, graph, text) IS 'a model''s estimate of the distance under unit costs; no bound';
-- Jobs. Only the extension's own code touches the two tables.

CREATE TABLE ged_job_queue (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  kind text NOT NULL,
  submitter regrole NOT NULL,
  target regclass,
  model_name text,
  settings json NOT NULL DEFAULT '{}',
  state text NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'running', 'done', 'failed', 'cancelled')),
  claim bigint,
  worker_pid integer,
  checkpoint bigint NOT NULL DEFAULT 0,
  device text,
  progress float8 NOT NULL DEFAULT 0,
  progress_at_start float8 NOT NULL DEFAULT 0,
  rows_written bigint NOT NULL DEFAULT 0,
  reading_seconds float8 NOT NULL DEFAULT 0,
  filtering_seconds float8 NOT NULL DEFAULT 0,
  inference_seconds float8 NOT NULL DEFAULT 0,
  search_seconds float8 NOT NULL DEFAULT 0,
  writing_seconds float8 NOT NULL DEFAULT 0,
  error text,
  error_code text,
  error_hint text,
  submitted_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  queued_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  started_at timestamptz,
  finished_at timestamptz
) WITH (fillfactor = 50);
COMMENT ON TABLE ged_job_queue IS 'internal: all jobs; see ged_jobs';
COMMENT ON SEQUENCE ged_job_queue_id_seq IS 'internal: the ids of jobs';

CREATE TABLE ged_job_input (
  job bigint,
  input smallint,
  chunk integer,
  frozen_rows bytea NOT NULL,
  PRIMARY KEY (job, input, chunk)
);
ALTER TABLE ged_job_input ALTER frozen_rows SET STORAGE external;
COMMENT ON TABLE ged_job_input IS 'internal: the frozen rows of unfinished jobs';

-- With no policy, this keeps out even pg_read_all_data and pg_write_all_data, who could otherwise name any submitter.
ALTER TABLE ged_job_queue ENABLE ROW LEVEL SECURITY;
ALTER TABLE ged_job_input ENABLE ROW LEVEL SECURITY;

CREATE FUNCTION ged_job_is_interrupted(job bigint) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT COST 5000;
COMMENT ON FUNCTION ged_job_is_interrupted(bigint) IS 'whether a job has lost its worker; starts one for a queued job';

CREATE VIEW ged_jobs WITH (security_barrier) AS
SELECT id, kind, shown.state, submitter, coalesce(target::text, model_name) AS target, device, progress,
       CASE WHEN shown.state = 'running' AND progress > progress_at_start + 1e-6 THEN
         date_trunc('second', (clock_timestamp() - started_at) * ((1 - progress) / (progress - progress_at_start)))
       END AS time_left,
       rows_written, error,
       jsonb_build_object('reading', reading_seconds, 'filtering', filtering_seconds, 'inference', inference_seconds,
                          'search', search_seconds, 'writing', writing_seconds) AS seconds,
       submitted_at, started_at, finished_at
FROM ged_job_queue AS job,
     LATERAL (SELECT CASE WHEN job.state NOT IN ('queued', 'running') THEN job.state
                          WHEN ged_job_is_interrupted(job.id) THEN 'interrupted'
                          ELSE job.state END) AS shown (state)
WHERE pg_has_role(submitter::oid, 'USAGE');
COMMENT ON VIEW ged_jobs IS 'the jobs of the current role';

CREATE PROCEDURE ged_wait(job bigint) AS 'MODULE_PATHNAME' LANGUAGE C;
COMMENT ON PROCEDURE ged_wait(bigint) IS 'waits for a job, reports its progress, and raises its error';

CREATE FUNCTION ged_cancel(job bigint) RETURNS boolean AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION ged_cancel(bigint) IS 'stops a job, keeping its work; false if it had already ended';

CREATE FUNCTION ged_resume(job bigint) RETURNS boolean AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION ged_resume(bigint) IS 'queues an interrupted, cancelled or failed job again; false for any other';

CREATE FUNCTION ged_drop_job(job bigint) RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION ged_drop_job(bigint) IS 'stops a job and forgets it and its frozen rows; its target stays';
-- Joins and scoring, as jobs

CREATE FUNCTION ged_join(left_query text, right_query text DEFAULT NULL, target text DEFAULT NULL,
    k integer DEFAULT NULL, max_distance float8 DEFAULT NULL, costs jsonb DEFAULT '{}', model text DEFAULT NULL,
    device text DEFAULT 'auto', threads integer DEFAULT NULL, top_k integer DEFAULT 6,
    max_candidates integer DEFAULT 0)
  RETURNS bigint AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE;
COMMENT ON FUNCTION ged_join(text, text, text, integer, float8, jsonb, text, text, integer, integer, integer) IS
  'submits a job that lists near pairs of graphs in a new table';

CREATE FUNCTION ged_score(query text, target text, measure text DEFAULT 'approx', costs jsonb DEFAULT '{}',
    model text DEFAULT NULL, device text DEFAULT 'auto', threads integer DEFAULT NULL, effort float8 DEFAULT 1,
    method text DEFAULT 'auto', top_k integer DEFAULT 6, alpha float8 DEFAULT 20, beta float8 DEFAULT 95)
  RETURNS bigint AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE;
COMMENT ON FUNCTION ged_score(text, text, text, jsonb, text, text, integer, float8, text, integer, float8, float8) IS
  'submits a job that writes the distances of listed pairs to a new table';

REVOKE EXECUTE ON FUNCTION ged_join(text, text, text, integer, float8, jsonb, text, text, integer, integer, integer)
  FROM PUBLIC;
REVOKE EXECUTE ON FUNCTION ged_score(text, text, text, jsonb, text, text, integer, float8, text, integer, float8,
    float8) FROM PUBLIC;
CREATE FUNCTION ged_train(name text, query text, device text DEFAULT 'auto', seed integer DEFAULT 0,
    epochs integer DEFAULT 20, pairs integer DEFAULT NULL, backbone text DEFAULT 'segcn', threads integer DEFAULT NULL)
  RETURNS bigint AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE;
REVOKE EXECUTE ON FUNCTION ged_train(text, text, text, integer, integer, integer, text, integer) FROM PUBLIC;
COMMENT ON FUNCTION ged_train(text, text, text, integer, integer, integer, text, integer) IS
  'submits a job that trains a MATA* model on the graphs of a query';
-- extension/jobs/train_costs.cpp reads the two booleans by position.
CREATE FUNCTION ged_train_costs(name text, query text, seed integer DEFAULT 0, pairs integer DEFAULT 5000,
    per_label boolean DEFAULT true, symmetric_costs boolean DEFAULT false, device text DEFAULT 'auto',
    threads integer DEFAULT NULL)
  RETURNS bigint AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE;
REVOKE EXECUTE ON FUNCTION ged_train_costs(text, text, integer, integer, boolean, boolean, text, integer) FROM PUBLIC;
COMMENT ON FUNCTION ged_train_costs(text, text, integer, integer, boolean, boolean, text, integer) IS
  'submits a job that learns edit costs from pairs with target distances';

CREATE FUNCTION ged_costs(name text) RETURNS jsonb
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ged_costs(text) IS 'learned costs, for the costs argument of any function';

-- Default privileges may have opened the extension's tables and views to other roles, who could then forge
-- jobs and models.
DO $$
DECLARE
  granted record;
BEGIN
  FOR granted IN
    SELECT DISTINCT class.oid::regclass AS object, acl.grantee
    FROM pg_class AS class, aclexplode(class.relacl) AS acl
    WHERE acl.grantee <> class.relowner
      AND class.oid IN (SELECT objid FROM pg_depend
                        WHERE classid = 'pg_class'::regclass::oid AND refclassid = 'pg_extension'::regclass::oid
                          AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'pg_ged'::name))
  LOOP
    EXECUTE pg_catalog.format('REVOKE ALL ON %s FROM %s'::text, VARIADIC ARRAY[granted.object::text,
      CASE WHEN granted.grantee = 0::oid THEN 'PUBLIC' ELSE granted.grantee::regrole::text END]);
  END LOOP;
END $$;

GRANT SELECT ON ged_jobs, ged_models, ged_model_store TO PUBLIC;
\import_model molecules
