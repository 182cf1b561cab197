\echo Use "CREATE EXTENSION pg_ged" to load this file. \quit

-- Costs are in units of a simple operator, for drug-sized molecules.

-- The type

CREATE TYPE graph;
CREATE FUNCTION graph_in(cstring) RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
CREATE FUNCTION graph_out(graph) RETURNS cstring
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
CREATE FUNCTION graph_recv(internal) RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
CREATE FUNCTION graph_send(graph) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- Stored uncompressed: the form is bit-packed already, and decompression cannot be cancelled.
CREATE TYPE graph (
  INPUT = graph_in, OUTPUT = graph_out, RECEIVE = graph_recv, SEND = graph_send,
  INTERNALLENGTH = VARIABLE, STORAGE = external
);
COMMENT ON TYPE graph IS 'a labelled, undirected, simple graph, written as JSON or SMILES';

CREATE CAST (text AS graph) WITH INOUT AS ASSIGNMENT;
CREATE CAST (varchar AS graph) WITH INOUT AS ASSIGNMENT;
CREATE CAST (json AS graph) WITH INOUT AS ASSIGNMENT;
CREATE CAST (jsonb AS graph) WITH INOUT AS ASSIGNMENT;

CREATE FUNCTION try_graph(input text) RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION try_graph(text) IS 'the graph, or NULL if the text is not one';

CREATE FUNCTION graph_input_error(input text) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION graph_input_error(text) IS 'why the text is not a graph, or NULL if it is one';

CREATE FUNCTION graph_from_smiles(smiles text, hydrogens boolean DEFAULT false, charges boolean DEFAULT false,
                                  largest_fragment boolean DEFAULT false)
  RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION graph_from_smiles(text, boolean, boolean, boolean) IS 'a molecule as a graph of atoms and bonds';

CREATE FUNCTION graph_canonical(g graph) RETURNS graph
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_canonical(graph) IS 'the graph renumbered so that isomorphic graphs are equal';

CREATE FUNCTION graph_node_count(g graph) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION graph_edge_count(g graph) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION graph_nodes(g graph)
  RETURNS TABLE (node integer, label text)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 25;
CREATE FUNCTION graph_edges(g graph)
  RETURNS TABLE (source integer, target integer, label text)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 25;
CREATE FUNCTION graph_to_json(g graph) RETURNS jsonb
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION graph_to_json(graph) IS 'the graph in NetworkX node-link form';

-- Equality and order, of graphs as stored

CREATE FUNCTION graph_eq(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION graph_ne(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION graph_lt(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION graph_le(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION graph_gt(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION graph_ge(graph, graph) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION graph_cmp(graph, graph) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION graph_hash(graph) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION graph_hash_extended(graph, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE OPERATOR = (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_eq,
  COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
CREATE OPERATOR <> (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_ne,
  COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
CREATE OPERATOR < (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_lt,
  COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
CREATE OPERATOR <= (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_le,
  COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
CREATE OPERATOR > (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_gt,
  COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
CREATE OPERATOR >= (LEFTARG = graph, RIGHTARG = graph, FUNCTION = graph_ge,
  COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel);

CREATE OPERATOR CLASS graph_ops DEFAULT FOR TYPE graph USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >, FUNCTION 1 graph_cmp(graph, graph);
CREATE OPERATOR CLASS graph_ops DEFAULT FOR TYPE graph USING hash AS
  OPERATOR 1 =, FUNCTION 1 graph_hash(graph), FUNCTION 2 graph_hash_extended(graph, bigint);

-- Distances

CREATE FUNCTION ged_approx(a graph, b graph, costs jsonb DEFAULT '{}', effort float8 DEFAULT 1,
    method text DEFAULT 'auto')
  RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION ged_approx(graph, graph, jsonb, float8, text) IS 'the cost of a short edit path from a to b';

CREATE FUNCTION ged_similarity(a graph, b graph, costs jsonb DEFAULT '{}', effort float8 DEFAULT 1,
    method text DEFAULT 'auto')
  RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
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

CREATE FUNCTION ged_exact(a graph, b graph, costs jsonb DEFAULT '{}')
  RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50000;
COMMENT ON FUNCTION ged_exact(graph, graph, jsonb) IS 'the least cost of an edit path from a to b';

CREATE FUNCTION ged_within_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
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
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
CREATE OPERATOR <-> (LEFTARG = graph, RIGHTARG = graph, FUNCTION = ged_distance, COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (graph, graph) IS 'ged_approx with its defaults';

CREATE FUNCTION ged_simd() RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION ged_simd() IS 'the instruction set in use';

-- The index. An index condition has two operands, so the planner turns ged_within into g <@ ged_ball.

CREATE TYPE ged_ball AS (center graph, max_distance float8, costs jsonb, from_center boolean);
CREATE FUNCTION ged_in_ball(g graph, ball ged_ball)
  RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
CREATE OPERATOR <@ (LEFTARG = graph, RIGHTARG = ged_ball, FUNCTION = ged_in_ball,
  RESTRICT = contsel, JOIN = contjoinsel);

CREATE FUNCTION ged_handler(internal) RETURNS index_am_handler AS 'MODULE_PATHNAME' LANGUAGE C;
CREATE ACCESS METHOD ged TYPE INDEX HANDLER ged_handler;
COMMENT ON ACCESS METHOD ged IS 'similarity search by graph edit distance';

CREATE OPERATOR CLASS graph_ops DEFAULT FOR TYPE graph USING ged AS
  OPERATOR 1 <-> (graph, graph) FOR ORDER BY float_ops,
  OPERATOR 2 <@ (graph, ged_ball);

CREATE FUNCTION ged_last_search()
  RETURNS TABLE (stage text, examined bigint, dropped bigint)
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE PARALLEL RESTRICTED ROWS 8;
COMMENT ON FUNCTION ged_last_search() IS 'where the work of the last statement that scanned a ged index went';
