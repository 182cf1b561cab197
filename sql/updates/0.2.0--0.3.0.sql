\echo Use "ALTER EXTENSION pg_ged UPDATE" to load this file. \quit

-- A function cannot gain arguments or columns. So these step aside, are made anew, and are retired at the end.
DO $$
DECLARE
  old record;
BEGIN
  FOR old IN
    SELECT oid::regprocedure AS signature, proname::text AS name FROM pg_catalog.pg_proc
    WHERE oid IN (SELECT objid FROM pg_catalog.pg_depend
                  WHERE classid = 'pg_catalog.pg_proc'::regclass::oid AND deptype = 'e'
                    AND refobjid = (SELECT oid FROM pg_catalog.pg_extension WHERE extname = 'pg_ged'))
      AND proname::text = ANY (ARRAY[
        'graph_nodes', 'graph_edges', 'try_graph', 'graph_input_error', 'graph_from_smiles', 'graph_from_molblock',
        'graphs_from_sdf', 'graphs_from_smi', 'graph_from_json', 'graph_from_graphml', 'graph_from_gxl',
        'graph_from_gspan', 'graph_from_arrays', 'graphs_from_gspan', 'ged_join', 'ged_score'])
  LOOP
    EXECUTE pg_catalog.format('ALTER FUNCTION %s RENAME TO %I', old.signature, old.name || '_replaced');
  END LOOP;
END $$;

-- The type

COMMENT ON TYPE graph IS 'a labelled graph, perhaps with directions, names and attributes, written as JSON or SMILES';

-- Hash indexes and partitions refer to this function by its OID, so they keep working.
ALTER FUNCTION graph_hash(graph) RENAME TO graph_hash_stored;
CREATE FUNCTION graph_hash(g graph) RETURNS uuid
  AS 'MODULE_PATHNAME', 'graph_identity_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_hash(graph) IS 'equal for graphs that differ only in names and numbering';
CREATE FUNCTION graph_strip(g graph, keep text[] DEFAULT '{}') RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION graph_strip(graph, text[]) IS
  'the graph without its names, and without the attributes that are not listed';
CREATE FUNCTION graph_is_directed(g graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION graph_is_directed(graph) IS 'whether the edges have directions';

CREATE FUNCTION graph_nodes(g graph)
  RETURNS TABLE (node integer, label text, name text, attributes jsonb)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 25;
COMMENT ON FUNCTION graph_nodes(graph) IS 'the nodes, numbered from 0, with their labels, names and attributes';
CREATE FUNCTION graph_edges(g graph)
  RETURNS TABLE (source integer, target integer, label text, attributes jsonb)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 25;
COMMENT ON FUNCTION graph_edges(graph) IS 'the edges, with their labels and attributes';

-- Molecules

CREATE FUNCTION try_graph(input text, hydrogens boolean DEFAULT false, charges boolean DEFAULT false,
    largest_fragment boolean DEFAULT false, strict boolean DEFAULT true, parent boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION try_graph(text, boolean, boolean, boolean, boolean, boolean) IS
  'the graph, or NULL if the text is not one';
CREATE FUNCTION graph_input_error(input text, hydrogens boolean DEFAULT false, charges boolean DEFAULT false,
    largest_fragment boolean DEFAULT false, strict boolean DEFAULT true, parent boolean DEFAULT false)
  RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION graph_input_error(text, boolean, boolean, boolean, boolean, boolean) IS
  'why the text is not a graph, or NULL if it is one';
CREATE FUNCTION graph_from_smiles(smiles text, hydrogens boolean DEFAULT false, charges boolean DEFAULT false,
    largest_fragment boolean DEFAULT false, strict boolean DEFAULT true, parent boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION graph_from_smiles(text, boolean, boolean, boolean, boolean, boolean) IS
  'a molecule as a graph of atoms and bonds';
CREATE FUNCTION graph_from_molblock(molblock text, hydrogens boolean DEFAULT false, charges boolean DEFAULT false,
    largest_fragment boolean DEFAULT false, strict boolean DEFAULT true, parent boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION graph_from_molblock(text, boolean, boolean, boolean, boolean, boolean) IS
  'a V2000 or V3000 molblock as a graph of atoms and bonds';
CREATE FUNCTION graphs_from_sdf(content text, hydrogens boolean DEFAULT false, charges boolean DEFAULT false,
    largest_fragment boolean DEFAULT false, strict boolean DEFAULT true, parent boolean DEFAULT false)
  RETURNS TABLE (line integer, name text, properties jsonb, graph graph, error text)
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION graphs_from_sdf(text, boolean, boolean, boolean, boolean, boolean) IS
  'each record of an SD file, with its graph or why it has none';
CREATE FUNCTION graphs_from_smi(content text, hydrogens boolean DEFAULT false, charges boolean DEFAULT false,
    largest_fragment boolean DEFAULT false, smiles_column text DEFAULT '', name_column text DEFAULT '',
    strict boolean DEFAULT true, parent boolean DEFAULT false)
  RETURNS TABLE (line integer, name text, properties jsonb, graph graph, error text)
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION graphs_from_smi(text, boolean, boolean, boolean, text, text, boolean, boolean) IS
  'each line of a SMILES file, with its graph or why it has none';

CREATE FUNCTION graph_to_smiles(g graph) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION graph_to_smiles(graph) IS 'a molecule as canonical, isomeric SMILES';
CREATE FUNCTION graph_to_molblock(g graph) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION graph_to_molblock(graph) IS 'a molecule as a molblock, with coordinates';
CREATE FUNCTION graph_parent(g graph) RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION graph_parent(graph) IS 'a molecule without counter-ions and solvents, and neutralised';
CREATE FUNCTION graph_tautomer(g graph) RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION graph_tautomer(graph) IS 'the tautomer that stands for all those of a molecule';
CREATE FUNCTION ged_transform(a graph, b graph, context integer DEFAULT 0) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION ged_transform(graph, graph, integer) IS
  'what changed from one molecule to another, as fragments with attachment points';

-- Pictures

CREATE FUNCTION graph_svg(g graph) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION graph_svg(graph) IS 'a picture of a graph, as SVG';

CREATE FUNCTION graph_grid_finish(internal) RETURNS text AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_grid_finish(internal) IS 'internal: the last step of graph_grid_svg';
CREATE FUNCTION graph_grid_add(internal, graph) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION graph_grid_add(internal, graph) IS 'internal: a step of graph_grid_svg';
CREATE AGGREGATE graph_grid_svg(g graph)
  (SFUNC = graph_grid_add, STYPE = internal, FINALFUNC = graph_grid_finish, PARALLEL = SAFE);
COMMENT ON AGGREGATE graph_grid_svg(graph) IS 'a sheet of pictures, as SVG';
CREATE FUNCTION graph_grid_add(internal, graph, text) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION graph_grid_add(internal, graph, text) IS 'internal: a step of graph_grid_svg';
CREATE AGGREGATE graph_grid_svg(g graph, caption text)
  (SFUNC = graph_grid_add, STYPE = internal, FINALFUNC = graph_grid_finish, PARALLEL = SAFE);
COMMENT ON AGGREGATE graph_grid_svg(graph, text) IS 'a sheet of pictures with captions, as SVG';
CREATE FUNCTION graph_grid_add(internal, graph, text, graph) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION graph_grid_add(internal, graph, text, graph) IS 'internal: a step of graph_grid_svg';
CREATE AGGREGATE graph_grid_svg(g graph, caption text, query graph)
  (SFUNC = graph_grid_add, STYPE = internal, FINALFUNC = graph_grid_finish, PARALLEL = SAFE);
COMMENT ON AGGREGATE graph_grid_svg(graph, text, graph) IS 'a sheet of pictures that shows how each differs from a query, as SVG';

-- Readers

CREATE FUNCTION graph_from_json(content jsonb, node_label text DEFAULT 'label', edge_label text DEFAULT 'label',
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_json(jsonb, text, text, boolean, boolean, boolean) IS
  'a graph in NetworkX node-link form';
CREATE FUNCTION graph_from_graphml(content text, node_label text DEFAULT 'label', edge_label text DEFAULT 'label',
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_graphml(text, text, text, boolean, boolean, boolean) IS
  'the graph in a GraphML document';
CREATE FUNCTION graph_from_gxl(content text, node_label text DEFAULT 'label', edge_label text DEFAULT 'label',
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_gxl(text, text, text, boolean, boolean, boolean) IS 'the graph in a GXL document';
CREATE FUNCTION graph_from_gexf(content text, node_label text DEFAULT 'label', edge_label text DEFAULT 'label',
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_gexf(text, text, text, boolean, boolean, boolean) IS 'the graph in a GEXF document';
CREATE FUNCTION graph_from_gml(content text, node_label text DEFAULT 'label', edge_label text DEFAULT 'label',
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_gml(text, text, text, boolean, boolean, boolean) IS 'the graph in a GML document';
CREATE FUNCTION graphs_from_tudataset(adjacency text, graph_indicator text, node_labels text DEFAULT '',
    edge_labels text DEFAULT '', graph_labels text DEFAULT '', node_attributes text DEFAULT '',
    edge_attributes text DEFAULT '', graph_attributes text DEFAULT '', directed boolean DEFAULT false,
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS TABLE (line integer, name text, properties jsonb, graph graph, error text)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graphs_from_tudataset(text, text, text, text, text, text, text, text, boolean, boolean,
    boolean, boolean) IS 'each graph in the files of a TUDataset folder, or why it cannot be read';
CREATE FUNCTION graph_from_gspan(content text, edge_labels boolean DEFAULT true, drop_loops boolean DEFAULT false,
    directed boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_from_gspan(text, boolean, boolean, boolean, boolean) IS 'one graph in gSpan text';
CREATE FUNCTION graph_from_arrays(node_labels text[], sources bigint[], targets bigint[],
    edge_labels text[] DEFAULT NULL, node_ids bigint[] DEFAULT NULL, drop_loops boolean DEFAULT false,
    directed boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_from_arrays(text[], bigint[], bigint[], text[], bigint[], boolean, boolean, boolean) IS
  'a graph from the columns of a node table and an edge table';
CREATE FUNCTION graphs_from_gspan(content text, edge_labels boolean DEFAULT true, drop_loops boolean DEFAULT false,
    directed boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS TABLE (line integer, name text, properties jsonb, graph graph, error text)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graphs_from_gspan(text, boolean, boolean, boolean, boolean) IS
  'each record of a gSpan file, with its graph or why it has none';

-- Distances and the index

CREATE FUNCTION ged_distance_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ged_distance_support(internal) IS 'lets the planner order and compare distances by a ged index';
ALTER FUNCTION ged_approx(graph, graph, jsonb, float8, text) SUPPORT ged_distance_support;
ALTER FUNCTION ged_approx(graph, graph, text, integer, text, jsonb, float8) SUPPORT ged_distance_support;
ALTER FUNCTION ged_similarity(graph, graph, jsonb, float8, text) SUPPORT ged_distance_support;
ALTER FUNCTION ged_exact(graph, graph, jsonb) SUPPORT ged_distance_support;
ALTER FUNCTION ged_distance(graph, graph) SUPPORT ged_distance_support;

CREATE FUNCTION ged_relative(a graph, b graph, costs jsonb DEFAULT '{}', effort float8 DEFAULT 1)
  RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 SUPPORT ged_distance_support;
COMMENT ON FUNCTION ged_relative(graph, graph, jsonb, float8) IS
  'ged_approx over the cost of deleting all of a and inserting all of b';

CREATE TYPE ged_query AS (query graph, costs jsonb, relative boolean);
COMMENT ON TYPE ged_query IS 'a graph with the measure that <-> applies from it';
CREATE FUNCTION ged_query(query graph, costs jsonb DEFAULT '{}', relative boolean DEFAULT false)
  RETURNS ged_query
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ged_query(graph, jsonb, boolean) IS
  'an operand of <-> that brings its own costs, or asks for the relative distance';

CREATE FUNCTION ged_distance_from_query(g graph, query ged_query) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 SUPPORT ged_distance_support;
COMMENT ON FUNCTION ged_distance_from_query(graph, ged_query) IS 'implements <->';
CREATE FUNCTION ged_distance_to_graph(query ged_query, g graph) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 SUPPORT ged_distance_support;
COMMENT ON FUNCTION ged_distance_to_graph(ged_query, graph) IS 'implements <->';
CREATE OPERATOR <-> (LEFTARG = graph, RIGHTARG = ged_query, FUNCTION = ged_distance_from_query, COMMUTATOR = <->);
CREATE OPERATOR <-> (LEFTARG = ged_query, RIGHTARG = graph, FUNCTION = ged_distance_to_graph, COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (graph, ged_query) IS 'ged_approx or ged_relative, from the query to the graph';
COMMENT ON OPERATOR <-> (ged_query, graph) IS 'ged_approx or ged_relative, from the query to the graph';

CREATE FUNCTION graph_node_types(g graph, context text)
  RETURNS TABLE (node integer, type text)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200 ROWS 25;
COMMENT ON FUNCTION graph_node_types(graph, text) IS
  'the type of each node in a context, as node_contexts in costs name it';
CREATE FUNCTION graph_edge_types(g graph, context text)
  RETURNS TABLE (source integer, target integer, type text)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200 ROWS 25;
COMMENT ON FUNCTION graph_edge_types(graph, text) IS
  'the type of each edge in a context, as edge_contexts in costs name it';

CREATE FUNCTION ged_reversed_costs(costs jsonb) RETURNS jsonb
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ged_reversed_costs(jsonb) IS 'the costs with deletions and insertions exchanged';

CREATE FUNCTION ged_may_be_within(a graph, b graph, max_distance float8, costs jsonb, relative boolean)
  RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200 SUPPORT ged_within_support;
COMMENT ON FUNCTION ged_may_be_within(graph, graph, float8, jsonb, boolean) IS
  'internal: false if a quick bound proves the distance greater';

ALTER TYPE ged_ball ADD ATTRIBUTE relative boolean, ADD ATTRIBUTE screens_only boolean;
ALTER OPERATOR FAMILY graph_ops USING ged ADD OPERATOR 3 <-> (graph, ged_query) FOR ORDER BY float_ops;

-- Containment

CREATE FUNCTION graph_contains_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_contains_support(internal) IS 'lets the planner answer graph_contains from a ged index';
CREATE FUNCTION graph_contains(g graph, pattern graph, max_edits integer DEFAULT 0) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50 SUPPORT graph_contains_support;
COMMENT ON FUNCTION graph_contains(graph, graph, integer) IS
  'whether at most max_edits edits make the pattern a subgraph of g';
CREATE FUNCTION graph_match(g graph, pattern graph, max_edits integer DEFAULT 0) RETURNS integer[]
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION graph_match(graph, graph, integer) IS
  'for each node of the pattern, from 0, its node of g; NULL unless graph_contains';

CREATE FUNCTION graph_has_subgraph(g graph, pattern graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION graph_has_subgraph(graph, graph) IS 'implements @>';
CREATE FUNCTION graph_is_subgraph(pattern graph, g graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION graph_is_subgraph(graph, graph) IS 'implements <@';
CREATE FUNCTION graph_has_subgraph_sel(internal, oid, internal, integer) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_has_subgraph_sel(internal, oid, internal, integer) IS
  'estimates the share of rows that @> passes';
CREATE FUNCTION graph_is_subgraph_sel(internal, oid, internal, integer) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_is_subgraph_sel(internal, oid, internal, integer) IS
  'estimates the share of rows that <@ passes';
CREATE OPERATOR @> (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_has_subgraph,
  COMMUTATOR = <@, RESTRICT = graph_has_subgraph_sel, JOIN = matchingjoinsel);
CREATE OPERATOR <@ (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_is_subgraph,
  COMMUTATOR = @>, RESTRICT = graph_is_subgraph_sel, JOIN = matchingjoinsel);
COMMENT ON OPERATOR @> (graph, graph) IS 'contains the pattern on the right';
COMMENT ON OPERATOR <@ (graph, graph) IS 'is a pattern that the graph on the right contains';

CREATE TYPE ged_pattern AS (pattern graph, max_edits integer);
COMMENT ON TYPE ged_pattern IS 'a pattern and its edits: graph_contains as an index condition';
CREATE FUNCTION graph_has_pattern(g graph, pattern ged_pattern) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION graph_has_pattern(graph, ged_pattern) IS 'implements @>';
CREATE OPERATOR @> (LEFTARG = graph, RIGHTARG = ged_pattern, FUNCTION = graph_has_pattern,
  RESTRICT = contsel, JOIN = contjoinsel);
COMMENT ON OPERATOR @> (graph, ged_pattern) IS 'graph_contains as an index condition';

ALTER OPERATOR FAMILY graph_ops USING ged ADD OPERATOR 4 @> (graph, graph), OPERATOR 5 @> (graph, ged_pattern);

-- Models

-- A publisher's change then finds only a model of the same owner.
CREATE UNIQUE INDEX ged_model_store_identity ON ged_model_store (name, owner);
ALTER TABLE ged_model_store REPLICA IDENTITY USING INDEX ged_model_store_identity;

CREATE FUNCTION ged_check_model_row() RETURNS trigger AS 'MODULE_PATHNAME' LANGUAGE C;
REVOKE EXECUTE ON FUNCTION ged_check_model_row() FROM PUBLIC;
COMMENT ON FUNCTION ged_check_model_row() IS 'internal: checks and stores the models of a dump or a publisher';
CREATE TRIGGER check_row BEFORE INSERT OR UPDATE OR DELETE ON ged_model_store
  FOR EACH ROW EXECUTE FUNCTION ged_check_model_row();
ALTER TABLE ged_model_store ENABLE ALWAYS TRIGGER check_row;

CREATE FUNCTION ged_train_similarity(name text, query text, tolerance float8 DEFAULT NULL, seed integer DEFAULT 0,
    device text DEFAULT 'auto', threads integer DEFAULT NULL)
  RETURNS bigint AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE;
REVOKE EXECUTE ON FUNCTION ged_train_similarity(text, text, float8, integer, text, integer) FROM PUBLIC;
COMMENT ON FUNCTION ged_train_similarity(text, text, float8, integer, text, integer) IS
  'submits a job that learns costs from graphs with classes or activities';

CREATE FUNCTION ged_import_costs(name text, costs jsonb) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE COST 10000;
REVOKE EXECUTE ON FUNCTION ged_import_costs(text, jsonb) FROM PUBLIC;
COMMENT ON FUNCTION ged_import_costs(text, jsonb) IS 'stores costs for ged_costs, replacing your model of that name';

-- The job queue

-- The view lets go of the two columns until it is defined below. Dropping it would fail under a user's own views.
CREATE OR REPLACE VIEW ged_jobs AS
SELECT id, kind, state, NULL::regrole AS submitter, NULL::text AS target, device, progress, NULL::interval AS time_left,
       rows_written, error, NULL::jsonb AS seconds, submitted_at, started_at, finished_at
FROM ged_job_queue;
ALTER TABLE ged_job_queue ALTER submitter TYPE text USING submitter::oid, ALTER target TYPE text USING target::oid;

CREATE FUNCTION ged_discard_replicated_job() RETURNS trigger AS 'MODULE_PATHNAME' LANGUAGE C;
REVOKE EXECUTE ON FUNCTION ged_discard_replicated_job() FROM PUBLIC;
COMMENT ON FUNCTION ged_discard_replicated_job() IS 'internal: keeps a publisher''s jobs out of a subscriber';
CREATE TRIGGER discard_replicated BEFORE INSERT OR UPDATE OR DELETE ON ged_job_queue
  FOR EACH ROW EXECUTE FUNCTION ged_discard_replicated_job();
CREATE TRIGGER discard_replicated BEFORE INSERT OR UPDATE OR DELETE ON ged_job_input
  FOR EACH ROW EXECUTE FUNCTION ged_discard_replicated_job();
ALTER TABLE ged_job_queue ENABLE REPLICA TRIGGER discard_replicated;
ALTER TABLE ged_job_input ENABLE REPLICA TRIGGER discard_replicated;

-- Joins and scoring

CREATE FUNCTION ged_join(left_query text, right_query text DEFAULT NULL, target text DEFAULT NULL,
    k integer DEFAULT NULL, max_distance float8 DEFAULT NULL, costs jsonb DEFAULT '{}', model text DEFAULT NULL,
    device text DEFAULT 'auto', threads integer DEFAULT NULL, top_k integer DEFAULT 6,
    max_candidates integer DEFAULT 0, relative boolean DEFAULT false, if_exists text DEFAULT 'error')
  RETURNS bigint AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE;
COMMENT ON FUNCTION ged_join(text, text, text, integer, float8, jsonb, text, text, integer, integer, integer,
    boolean, text) IS 'submits a job that lists near pairs of graphs in a table';

CREATE FUNCTION ged_score(query text, target text, measure text DEFAULT 'approx', costs jsonb DEFAULT '{}',
    model text DEFAULT NULL, device text DEFAULT 'auto', threads integer DEFAULT NULL, effort float8 DEFAULT 1,
    method text DEFAULT 'auto', top_k integer DEFAULT 6, alpha float8 DEFAULT 20, beta float8 DEFAULT 95,
    relative boolean DEFAULT false, right_query text DEFAULT NULL, pairs text DEFAULT NULL,
    if_exists text DEFAULT 'error')
  RETURNS bigint AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE;
COMMENT ON FUNCTION ged_score(text, text, text, jsonb, text, text, integer, float8, text, integer, float8, float8,
    boolean, text, text, text) IS
  'submits a job that writes the distances of listed pairs, or of all pairs, to a table';

REVOKE EXECUTE ON FUNCTION ged_join(text, text, text, integer, float8, jsonb, text, text, integer, integer,
    integer, boolean, text) FROM PUBLIC;
REVOKE EXECUTE ON FUNCTION ged_score(text, text, text, jsonb, text, text, integer, float8, text, integer, float8,
    float8, boolean, text, text, text) FROM PUBLIC;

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

-- Shipped models

\import_model bioactivity

-- The MCES distance of Kretschmer et al. No relabelling of an atom is worth 1000, so none is made.
SELECT ged_import_costs('mces'::text, '{
  "node_sub": 1000, "node_del": 0, "node_ins": 0, "edge_sub": 1000, "edge_del": 1, "edge_ins": 1,
  "edge_labels": {
    "0": {"del": 0, "ins": 0, "sub": {"hydrogen": 0, "1": 1, "ar": 1.5, "2": 2, "3": 3, "4": 4}},
    "hydrogen": {"del": 0, "ins": 0, "sub": {"1": 1, "ar": 1.5, "2": 2, "3": 3, "4": 4}},
    "1": {"del": 1, "ins": 1, "sub": {"ar": 0.5, "2": 1, "3": 2, "4": 3}},
    "ar": {"del": 1.5, "ins": 1.5, "sub": {"2": 0.5, "3": 1.5, "4": 2.5}},
    "2": {"del": 2, "ins": 2, "sub": {"3": 1, "4": 2}},
    "3": {"del": 3, "ins": 3, "sub": {"4": 1}},
    "4": {"del": 4, "ins": 4},
    "dative": {"sub": {"0": 1, "hydrogen": 1, "1": 0, "ar": 0.5, "2": 1, "3": 2, "4": 3}}
  }
}'::jsonb);

-- Each new function takes over the owner and the grants of the one that it replaces. That is done in the catalog, because
-- a GRANT here would count as part of the extension, and pg_dump would leave it out.
DO $$
DECLARE
  here oid := (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database());
  functions oid := 'pg_catalog.pg_proc'::regclass;
  members oid[] := ARRAY(SELECT objid FROM pg_catalog.pg_depend WHERE classid = functions AND deptype = 'e'
                         AND refobjid = (SELECT oid FROM pg_catalog.pg_extension WHERE extname = 'pg_ged'));
  pair record;
BEGIN
  FOR pair IN
    SELECT replaced.oid AS replaced, successor.oid AS successor, replaced.proowner, replaced.proacl
    FROM pg_catalog.pg_proc AS replaced
    JOIN pg_catalog.pg_proc AS successor ON replaced.proname::text = successor.proname::text || '_replaced'::text
    WHERE replaced.oid = ANY (members) AND successor.oid = ANY (members)
  LOOP
    UPDATE pg_catalog.pg_proc SET proowner = pair.proowner, proacl = pair.proacl WHERE oid = pair.successor;
    DELETE FROM pg_catalog.pg_shdepend
    WHERE (dbid, classid, objid) = (here, functions, pair.successor) AND deptype IN ('a', 'o');
    INSERT INTO pg_catalog.pg_shdepend
    SELECT dbid, classid, pair.successor, objsubid, refclassid, refobjid, deptype FROM pg_catalog.pg_shdepend
    WHERE (dbid, classid, objid) = (here, functions, pair.replaced) AND deptype IN ('a', 'o');
    BEGIN
      EXECUTE pg_catalog.format('DROP FUNCTION %s', pair.replaced::regprocedure);
    EXCEPTION WHEN dependent_objects_still_exist THEN
      -- A view, an index or a function is bound to the old one, which still works. It stays as the database's own.
      EXECUTE pg_catalog.format('ALTER EXTENSION pg_ged DROP FUNCTION %s', pair.replaced::regprocedure);
    END;
  END LOOP;
END $$;
