\echo Use "CREATE EXTENSION pg_ged" to load this file. \quit

-- Costs are in units of a simple operator, for drug-sized molecules.

-- The type

CREATE TYPE graph;
CREATE FUNCTION graph_in(cstring) RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION graph_in(cstring) IS 'reads a graph from JSON or SMILES';
CREATE FUNCTION graph_out(graph) RETURNS cstring
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION graph_out(graph) IS 'writes a graph as JSON';
CREATE FUNCTION graph_recv(internal) RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION graph_recv(internal) IS 'checks a graph in binary form';
CREATE FUNCTION graph_send(graph) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_send(graph) IS 'a graph in binary form';

-- Stored uncompressed: the form is bit-packed already, and decompression cannot be cancelled.
CREATE TYPE graph (
  INPUT = graph_in, OUTPUT = graph_out, RECEIVE = graph_recv, SEND = graph_send,
  INTERNALLENGTH = VARIABLE, STORAGE = external
);
COMMENT ON TYPE graph IS 'a labelled graph, perhaps with directions, names and attributes, written as JSON or SMILES';

CREATE CAST (text AS graph) WITH INOUT AS ASSIGNMENT;
COMMENT ON CAST (text AS graph) IS 'reads JSON or SMILES';
CREATE CAST (varchar AS graph) WITH INOUT AS ASSIGNMENT;
COMMENT ON CAST (varchar AS graph) IS 'reads JSON or SMILES';
CREATE CAST (json AS graph) WITH INOUT AS ASSIGNMENT;
COMMENT ON CAST (json AS graph) IS 'reads the JSON form of a graph';
CREATE CAST (jsonb AS graph) WITH INOUT AS ASSIGNMENT;
COMMENT ON CAST (jsonb AS graph) IS 'reads the JSON form of a graph';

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

CREATE FUNCTION graph_canonical(g graph) RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_canonical(graph) IS 'the graph renumbered so that isomorphic graphs are equal';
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

CREATE FUNCTION graph_node_count(g graph) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_node_count(graph) IS 'the number of nodes';
CREATE FUNCTION graph_edge_count(g graph) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_edge_count(graph) IS 'the number of edges';
CREATE FUNCTION graph_nodes(g graph)
  RETURNS TABLE (node integer, label text, name text, attributes jsonb)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 25;
COMMENT ON FUNCTION graph_nodes(graph) IS 'the nodes, numbered from 0, with their labels, names and attributes';
CREATE FUNCTION graph_edges(g graph)
  RETURNS TABLE (source integer, target integer, label text, attributes jsonb)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 25;
COMMENT ON FUNCTION graph_edges(graph) IS 'the edges, with their labels and attributes';
CREATE FUNCTION graph_to_json(g graph) RETURNS jsonb
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_to_json(graph) IS 'the graph in NetworkX node-link form';

-- Equality and order, of graphs as stored

CREATE FUNCTION graph_eq(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_eq(graph, graph) IS 'implements =';
CREATE FUNCTION graph_ne(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_ne(graph, graph) IS 'implements <>';
CREATE FUNCTION graph_lt(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_lt(graph, graph) IS 'implements <';
CREATE FUNCTION graph_le(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_le(graph, graph) IS 'implements <=';
CREATE FUNCTION graph_gt(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_gt(graph, graph) IS 'implements >';
CREATE FUNCTION graph_ge(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_ge(graph, graph) IS 'implements >=';
CREATE FUNCTION graph_cmp(graph, graph) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_cmp(graph, graph) IS 'compares graphs as stored, for B-trees';
CREATE FUNCTION graph_hash_stored(graph) RETURNS integer
  AS 'MODULE_PATHNAME', 'graph_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_hash_stored(graph) IS 'hashes a graph as stored';
CREATE FUNCTION graph_hash_extended(graph, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION graph_hash_extended(graph, bigint) IS 'hashes a graph as stored, with a seed';

CREATE OPERATOR = (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_eq,
  COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (graph, graph) IS 'equal as stored, numbering included; see graph_canonical';
CREATE OPERATOR <> (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_ne,
  COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (graph, graph) IS 'different as stored';
CREATE OPERATOR < (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_lt,
  COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON OPERATOR < (graph, graph) IS 'before, in the order of the stored bytes';
CREATE OPERATOR <= (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_le,
  COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON OPERATOR <= (graph, graph) IS 'equal or before, in the order of the stored bytes';
CREATE OPERATOR > (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_gt,
  COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON OPERATOR > (graph, graph) IS 'after, in the order of the stored bytes';
CREATE OPERATOR >= (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_ge,
  COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON OPERATOR >= (graph, graph) IS 'equal or after, in the order of the stored bytes';

CREATE OPERATOR CLASS graph_ops DEFAULT FOR TYPE graph USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >, FUNCTION 1 graph_cmp(graph, graph);
COMMENT ON OPERATOR CLASS graph_ops USING btree IS 'sorts graphs as stored';
COMMENT ON OPERATOR FAMILY graph_ops USING btree IS 'sorts graphs as stored';
CREATE OPERATOR CLASS graph_ops DEFAULT FOR TYPE graph USING hash AS
  OPERATOR 1 =, FUNCTION 1 graph_hash_stored(graph), FUNCTION 2 graph_hash_extended(graph, bigint);
COMMENT ON OPERATOR CLASS graph_ops USING hash IS 'hashes graphs as stored';
COMMENT ON OPERATOR FAMILY graph_ops USING hash IS 'hashes graphs as stored';

-- Distances

CREATE FUNCTION ged_distance_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ged_distance_support(internal) IS 'lets the planner order and compare distances by a ged index';

CREATE FUNCTION ged_approx(a graph, b graph, costs jsonb DEFAULT '{}', effort float8 DEFAULT 1,
    method text DEFAULT 'auto')
  RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 SUPPORT ged_distance_support;
COMMENT ON FUNCTION ged_approx(graph, graph, jsonb, float8, text) IS 'the cost of a short edit path from a to b';

CREATE FUNCTION ged_similarity(a graph, b graph, costs jsonb DEFAULT '{}', effort float8 DEFAULT 1,
    method text DEFAULT 'auto')
  RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 SUPPORT ged_distance_support;
COMMENT ON FUNCTION ged_similarity(graph, graph, jsonb, float8, text) IS
  'exp(-2 ged_approx / the number of nodes in a and b)';

CREATE FUNCTION ged_bounds(a graph, b graph, costs jsonb DEFAULT '{}', effort float8 DEFAULT 1,
    method text DEFAULT 'auto', OUT lower float8, OUT upper float8, OUT exact boolean)
  RETURNS record
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION ged_bounds(graph, graph, jsonb, float8, text) IS 'what was proved of the distance';

CREATE FUNCTION ged_mapping(a graph, b graph, costs jsonb DEFAULT '{}', effort float8 DEFAULT 1,
    method text DEFAULT 'auto')
  RETURNS integer[]
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION ged_mapping(graph, graph, jsonb, float8, text) IS
  'for each node of a, from 0, its node of b, or NULL if it is deleted';

CREATE FUNCTION ged_path(a graph, b graph, costs jsonb DEFAULT '{}', effort float8 DEFAULT 1,
    method text DEFAULT 'auto')
  RETURNS TABLE (step integer, op text, a_node integer, a_node2 integer, b_node integer, b_node2 integer,
                 old_label text, new_label text, cost float8)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 20;
COMMENT ON FUNCTION ged_path(graph, graph, jsonb, float8, text) IS 'the edits whose costs add up to ged_approx';

CREATE FUNCTION ged_diff(a graph, b graph, costs jsonb DEFAULT '{}')
  RETURNS TABLE (step integer, op text, a_name text, a_name2 text, b_name text, b_name2 text,
                 old_label text, new_label text, old_attributes jsonb, new_attributes jsonb, cost float8)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 20;
COMMENT ON FUNCTION ged_diff(graph, graph, jsonb) IS 'the edits between two versions of a graph, by the names of nodes';

CREATE FUNCTION ged_exact(a graph, b graph, costs jsonb DEFAULT '{}')
  RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50000 SUPPORT ged_distance_support;
COMMENT ON FUNCTION ged_exact(graph, graph, jsonb) IS 'the least cost of an edit path from a to b';

CREATE FUNCTION ged_within_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION ged_within_support(internal) IS 'lets the planner answer ged_within from a ged index';
CREATE FUNCTION ged_within(a graph, b graph, max_distance float8, costs jsonb DEFAULT '{}')
  RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200 SUPPORT ged_within_support;
COMMENT ON FUNCTION ged_within(graph, graph, float8, jsonb) IS 'whether ged_exact is at most max_distance';

CREATE FUNCTION ged_mapping_cost(a graph, b graph, mapping integer[], costs jsonb DEFAULT '{}')
  RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ged_mapping_cost(graph, graph, integer[], jsonb) IS
  'the cost of the edit path that a mapping gives';

CREATE FUNCTION ged_apply(a graph, b graph, mapping integer[], steps integer DEFAULT 2147483647,
    costs jsonb DEFAULT '{}')
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION ged_apply(graph, graph, integer[], integer, jsonb) IS
  'a after the first steps of a mapping''s edit path';

CREATE FUNCTION ged_distance(a graph, b graph) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 SUPPORT ged_distance_support;
COMMENT ON FUNCTION ged_distance(graph, graph) IS 'implements <->';
CREATE OPERATOR <-> (LEFTARG = graph, RIGHTARG = graph, FUNCTION = ged_distance, COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (graph, graph) IS 'ged_approx with its defaults';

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

CREATE FUNCTION ged_simd() RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION ged_simd() IS 'the instruction set in use';

-- The index. An index condition has two operands, so the planner turns ged_within into g <@ ged_ball.

CREATE TYPE ged_ball AS (center graph, max_distance float8, costs jsonb, from_center boolean,
                         relative boolean, screens_only boolean);
COMMENT ON TYPE ged_ball IS 'the graphs within a distance of a center: ged_within as an index condition';
CREATE FUNCTION ged_in_ball(g graph, ball ged_ball)
  RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION ged_in_ball(graph, ged_ball) IS 'implements <@';
CREATE OPERATOR <@ (LEFTARG = graph, RIGHTARG = ged_ball, FUNCTION = ged_in_ball,
  RESTRICT = contsel, JOIN = contjoinsel);
COMMENT ON OPERATOR <@ (graph, ged_ball) IS 'ged_within as an index condition';

CREATE FUNCTION ged_handler(internal) RETURNS index_am_handler AS 'MODULE_PATHNAME' LANGUAGE C;
COMMENT ON FUNCTION ged_handler(internal) IS 'the entry point of the ged access method';
CREATE ACCESS METHOD ged TYPE INDEX HANDLER ged_handler;
COMMENT ON ACCESS METHOD ged IS 'similarity search by graph edit distance';

CREATE OPERATOR CLASS graph_ops DEFAULT FOR TYPE graph USING ged AS
  OPERATOR 1 <-> (graph, graph) FOR ORDER BY float_ops,
  OPERATOR 2 <@ (graph, ged_ball);
ALTER OPERATOR FAMILY graph_ops USING ged ADD OPERATOR 3 <-> (graph, ged_query) FOR ORDER BY float_ops;
COMMENT ON OPERATOR CLASS graph_ops USING ged IS 'nearest graphs by <->, and graphs within a distance';
COMMENT ON OPERATOR FAMILY graph_ops USING ged IS 'nearest graphs by <->, and graphs within a distance';

CREATE FUNCTION ged_last_search()
  RETURNS TABLE (stage text, examined bigint, dropped bigint)
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE PARALLEL RESTRICTED ROWS 8;
COMMENT ON FUNCTION ged_last_search() IS 'where the work of the last statement that scanned a ged index went';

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

-- Readers. They take content, never a path on the server.

CREATE FUNCTION graph_from_molblock(molblock text, hydrogens boolean DEFAULT false, charges boolean DEFAULT false,
    largest_fragment boolean DEFAULT false, strict boolean DEFAULT true, parent boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5000;
COMMENT ON FUNCTION graph_from_molblock(text, boolean, boolean, boolean, boolean, boolean) IS
  'a V2000 or V3000 molblock as a graph of atoms and bonds';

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

CREATE FUNCTION graph_from_gspan(content text, edge_labels boolean DEFAULT true, drop_loops boolean DEFAULT false,
    directed boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_from_gspan(text, boolean, boolean, boolean, boolean) IS 'one graph in gSpan text';

-- Not strict: array_agg gives NULL for a graph without edges.
CREATE FUNCTION graph_from_arrays(node_labels text[], sources bigint[], targets bigint[],
    edge_labels text[] DEFAULT NULL, node_ids bigint[] DEFAULT NULL, drop_loops boolean DEFAULT false,
    directed boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_from_arrays(text[], bigint[], bigint[], text[], bigint[], boolean, boolean, boolean) IS
  'a graph from the columns of a node table and an edge table';

CREATE FUNCTION graph_from_columns(node_ids anycompatiblearray, sources anycompatiblearray, targets anycompatiblearray,
    node_labels text[] DEFAULT NULL, edge_labels text[] DEFAULT NULL, node_properties jsonb[] DEFAULT NULL,
    edge_properties jsonb[] DEFAULT NULL, directed boolean DEFAULT false, multigraph boolean DEFAULT false,
    drop_loops boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION graph_from_columns(anycompatiblearray, anycompatiblearray, anycompatiblearray, text[], text[], jsonb[],
    jsonb[], boolean, boolean, boolean, boolean) IS 'a graph from tables of nodes and edges, with keys and properties';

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

CREATE FUNCTION graphs_from_gspan(content text, edge_labels boolean DEFAULT true, drop_loops boolean DEFAULT false,
    directed boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS TABLE (line integer, name text, properties jsonb, graph graph, error text)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graphs_from_gspan(text, boolean, boolean, boolean, boolean) IS
  'each record of a gSpan file, with its graph or why it has none';

CREATE FUNCTION graphs_from_tudataset(adjacency text, graph_indicator text, node_labels text DEFAULT '',
    edge_labels text DEFAULT '', graph_labels text DEFAULT '', node_attributes text DEFAULT '',
    edge_attributes text DEFAULT '', graph_attributes text DEFAULT '', directed boolean DEFAULT false,
    undirected boolean DEFAULT false, drop_loops boolean DEFAULT false, merge_parallel boolean DEFAULT false)
  RETURNS TABLE (line integer, name text, properties jsonb, graph graph, error text)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graphs_from_tudataset(text, text, text, text, text, text, text, text, boolean, boolean,
    boolean, boolean) IS 'each graph in the files of a TUDataset folder, or why it cannot be read';

-- Molecules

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

-- The soft distance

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


-- Models

-- Only the functions below, jobs and restores write to the table. The owner is a name, so that a dump restores where
-- the role is missing. extension/models/store.cpp reads the columns by position.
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
  shared boolean NOT NULL DEFAULT false,
  CONSTRAINT ged_model_is_intact CHECK (checksum OPERATOR(pg_catalog.=) pg_catalog.sha256(file))
);
ALTER TABLE ged_model_store ALTER file SET STORAGE EXTERNAL;
COMMENT ON TABLE ged_model_store IS 'the models as safetensors files; ged_models is the view for reading';

-- A publisher's change then finds only a model of the same owner.
CREATE UNIQUE INDEX ged_model_store_identity ON ged_model_store (name, owner);
ALTER TABLE ged_model_store REPLICA IDENTITY USING INDEX ged_model_store_identity;

CREATE FUNCTION ged_check_model_row() RETURNS trigger AS 'MODULE_PATHNAME' LANGUAGE C;
REVOKE EXECUTE ON FUNCTION ged_check_model_row() FROM PUBLIC;
COMMENT ON FUNCTION ged_check_model_row() IS 'internal: checks and stores the models of a dump or a publisher';
CREATE TRIGGER check_row BEFORE INSERT OR UPDATE OR DELETE ON ged_model_store
  FOR EACH ROW EXECUTE FUNCTION ged_check_model_row();
ALTER TABLE ged_model_store ENABLE ALWAYS TRIGGER check_row;

-- pg_dump fails on a table that it may not read, and on one with row security. So it is given this empty table, whose
-- filter adds the models. The filter is only text, so its function is in the one schema that nobody can rename and
-- replace.
CREATE TABLE ged_model_dump (LIKE ged_model_store, CONSTRAINT restore_models_with_triggers_enabled CHECK (false));
COMMENT ON TABLE ged_model_dump IS 'internal: stands for ged_model_store in a dump, and stays empty';
CREATE TRIGGER check_row BEFORE INSERT ON ged_model_dump FOR EACH ROW EXECUTE FUNCTION ged_check_model_row();
ALTER TABLE ged_model_dump ENABLE ALWAYS TRIGGER check_row;
CREATE FUNCTION pg_catalog.ged_models_to_dump() RETURNS SETOF ged_model_store
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE;
COMMENT ON FUNCTION pg_catalog.ged_models_to_dump() IS
  'internal: the models for a dump; an error if the current role may not read one';
SELECT pg_catalog.pg_extension_config_dump('ged_model_dump',
  'WHERE false UNION ALL SELECT * FROM pg_catalog.ged_models_to_dump()');

CREATE VIEW ged_models WITH (security_barrier) AS
  SELECT name, kind, owner, shipped, created_at, pg_catalog.octet_length(file) AS bytes,
         pg_catalog.encode(checksum, 'hex') AS checksum, vocabulary, parameters, metrics, shipped OR shared AS shared
  FROM ged_model_store
  WHERE shipped OR shared OR pg_catalog.has_table_privilege('ged_model_store'::regclass::oid, 'SELECT'::text)
     OR owner IN (SELECT rolname FROM pg_catalog.pg_roles WHERE pg_catalog.pg_has_role(oid, 'USAGE'::text));
COMMENT ON VIEW ged_models IS 'the MATA* models and learned costs that the current role may use';

CREATE FUNCTION ged_export_model(name text) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION ged_export_model(text) IS 'a model as a safetensors file';

CREATE FUNCTION ged_import_model(name text, file bytea) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE COST 10000;
REVOKE EXECUTE ON FUNCTION ged_import_model(text, bytea) FROM PUBLIC;
COMMENT ON FUNCTION ged_import_model(text, bytea) IS
  'checks a safetensors file and stores it, replacing your model of that name';

CREATE FUNCTION ged_import_costs(name text, costs jsonb) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE COST 10000;
REVOKE EXECUTE ON FUNCTION ged_import_costs(text, jsonb) FROM PUBLIC;
COMMENT ON FUNCTION ged_import_costs(text, jsonb) IS 'stores costs for ged_costs, replacing your model of that name';

CREATE FUNCTION ged_share_model(name text, shared boolean DEFAULT true) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE;
COMMENT ON FUNCTION ged_share_model(text, boolean) IS 'lets every role use a model of yours, or makes it private again';

CREATE FUNCTION ged_drop_model(name text, if_exists boolean DEFAULT false) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION ged_drop_model(text, boolean) IS 'removes a model of yours';

CREATE FUNCTION ged_approx(a graph, b graph, model text, top_k integer DEFAULT 6, method text DEFAULT 'auto',
    costs jsonb DEFAULT '{}', effort float8 DEFAULT 1)
  RETURNS float8
  AS 'MODULE_PATHNAME', 'ged_approx_with_model' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 20000
  SUPPORT ged_distance_support;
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
  -- Two OIDs. A subscriber parses each value before it discards the row, and would fail on a name that it lacks.
  submitter text NOT NULL,
  target text,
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
  finished_at timestamptz,
  cpu_reason text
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

CREATE FUNCTION ged_discard_replicated_job() RETURNS trigger AS 'MODULE_PATHNAME' LANGUAGE C;
REVOKE EXECUTE ON FUNCTION ged_discard_replicated_job() FROM PUBLIC;
COMMENT ON FUNCTION ged_discard_replicated_job() IS 'internal: keeps a publisher''s jobs out of a subscriber';
CREATE TRIGGER discard_replicated BEFORE INSERT OR UPDATE OR DELETE ON ged_job_queue
  FOR EACH ROW EXECUTE FUNCTION ged_discard_replicated_job();
CREATE TRIGGER discard_replicated BEFORE INSERT OR UPDATE OR DELETE ON ged_job_input
  FOR EACH ROW EXECUTE FUNCTION ged_discard_replicated_job();
ALTER TABLE ged_job_queue ENABLE REPLICA TRIGGER discard_replicated;
ALTER TABLE ged_job_input ENABLE REPLICA TRIGGER discard_replicated;

CREATE FUNCTION ged_job_is_interrupted(job bigint) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT COST 5000;
COMMENT ON FUNCTION ged_job_is_interrupted(bigint) IS 'whether a job has lost its worker; starts one for a queued job';

CREATE VIEW ged_jobs WITH (security_barrier) AS
SELECT id, kind, shown.state, submitter::oid::regrole, coalesce(target::oid::regclass::text, model_name) AS target,
       device, CASE WHEN hard.pairs > 0 THEN least(progress, 0.99::float8) ELSE progress END AS progress,
       -- Nothing tells how long a hard pair will take.
       CASE WHEN shown.state = 'running' AND progress > progress_at_start + 1e-6 AND progress < 1 AND hard.pairs = 0 THEN
         date_trunc('second', (clock_timestamp() - started_at) * ((1 - progress) / (progress - progress_at_start)))
           + interval '1 second'
       END AS time_left,
       rows_written, error,
       jsonb_build_object('reading', reading_seconds, 'filtering', filtering_seconds, 'inference', inference_seconds,
                          'search', search_seconds, 'writing', writing_seconds) AS seconds,
       submitted_at, started_at, finished_at, cpu_reason, hard.pairs AS hard_pairs
FROM ged_job_queue AS job,
     LATERAL (SELECT CASE WHEN job.state NOT IN ('queued', 'running') THEN job.state
                          WHEN ged_job_is_interrupted(job.id) THEN 'interrupted'
                          ELSE job.state END) AS shown (state),
     LATERAL (SELECT pg_catalog.count(*) FROM ged_job_input AS note WHERE note.job = job.id AND note.input = 5) AS hard (pairs)
WHERE pg_has_role(submitter::oid, 'USAGE');
COMMENT ON VIEW ged_jobs IS 'the jobs of the current role';

CREATE PROCEDURE ged_wait(job bigint) AS 'MODULE_PATHNAME' LANGUAGE C;
COMMENT ON PROCEDURE ged_wait(bigint) IS 'waits for a job, reports its progress, and raises its error';

CREATE FUNCTION ged_cancel(job bigint) RETURNS boolean AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION ged_cancel(bigint) IS 'stops a job, keeping its work; false if it had already ended';

CREATE FUNCTION ged_cancel(job bigint, keep boolean) RETURNS boolean AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION ged_cancel(bigint, boolean) IS 'stops a job; with keep, one that holds its rows back writes them and ends';

CREATE FUNCTION ged_resume(job bigint) RETURNS boolean AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION ged_resume(bigint) IS 'queues an interrupted, cancelled or failed job again; false for any other';

CREATE FUNCTION ged_drop_job(job bigint) RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION ged_drop_job(bigint) IS 'stops a job and forgets it and its frozen rows; its target stays';

-- Joins and scoring, as jobs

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

-- Training, as jobs

CREATE FUNCTION ged_train(name text, query text, device text DEFAULT 'auto', seed integer DEFAULT 0,
    epochs integer DEFAULT 20, pairs integer DEFAULT NULL, backbone text DEFAULT 'segcn', threads integer DEFAULT NULL)
  RETURNS bigint AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE;
REVOKE EXECUTE ON FUNCTION ged_train(text, text, text, integer, integer, integer, text, integer) FROM PUBLIC;
COMMENT ON FUNCTION ged_train(text, text, text, integer, integer, integer, text, integer) IS
  'submits a job that trains a MATA* model on the graphs of a query';

CREATE FUNCTION ged_train_costs(name text, query text, seed integer DEFAULT 0, pairs integer DEFAULT 5000,
    per_label boolean DEFAULT true, symmetric_costs boolean DEFAULT false, device text DEFAULT 'auto',
    threads integer DEFAULT NULL)
  RETURNS bigint AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE;
REVOKE EXECUTE ON FUNCTION ged_train_costs(text, text, integer, integer, boolean, boolean, text, integer) FROM PUBLIC;
COMMENT ON FUNCTION ged_train_costs(text, text, integer, integer, boolean, boolean, text, integer) IS
  'submits a job that learns edit costs from pairs with target distances';

CREATE FUNCTION ged_train_similarity(name text, query text, tolerance float8 DEFAULT NULL, seed integer DEFAULT 0,
    device text DEFAULT 'auto', threads integer DEFAULT NULL)
  RETURNS bigint AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE;
REVOKE EXECUTE ON FUNCTION ged_train_similarity(text, text, float8, integer, text, integer) FROM PUBLIC;
COMMENT ON FUNCTION ged_train_similarity(text, text, float8, integer, text, integer) IS
  'submits a job that learns costs from graphs with classes or activities';

CREATE FUNCTION ged_costs(name text) RETURNS jsonb
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION ged_costs(text) IS 'learned costs, for the costs argument of any function';


-- Privileges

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

GRANT SELECT ON ged_jobs, ged_models, ged_model_dump TO PUBLIC;
-- So that a database's owner can dump every model, and restore a dump, which named ged_model_store until 0.3.0.
-- The tables' trigger decides what each row becomes.
GRANT SELECT, INSERT ON ged_model_dump, ged_model_store TO pg_database_owner;
-- A dump would set the comment again, which only the extension's owner may do.
COMMENT ON EXTENSION pg_ged IS NULL;

-- Shipped models. Those that were trained are in sql/models.

\import_model molecules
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
