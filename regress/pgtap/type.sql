\ir setup.psql

SELECT is('CCO'::graph::text, '{"nodes": ["C", "C", "O"], "edges": [[0, 1, "1"], [1, 2, "1"]]}', 'output is JSON');
SELECT is('{"edges": [[1, 0], [0, 1]], "nodes": ["a", "b"]}'::graph::text,
          '{"nodes": ["a", "b"], "edges": [[0, 1, ""]]}', 'a repeated edge is one edge, with the empty label');
SELECT is(E'\uFEFF {"nodes": ["C"]}\r\n'::graph, 'C', 'a byte order mark and line ends are not part of the value');
SELECT is((SELECT label FROM graph_nodes(jsonb_build_object('nodes', ARRAY[E'"\\\n''é😀'])::graph::text::graph)),
          E'"\\\n''é😀', 'any label survives the text form');

SELECT throws_ok($$SELECT '{"nodes": ["a"], "edges": [[0, 1]]}'::graph$$, '22P02',
                 'edge [0, 1] refers to a node that does not exist');
SELECT throws_ok($$SELECT ('{"nodes": ' || repeat('[', 1000000))::graph$$, '22P02', NULL, 'deep nesting');
SELECT throws_ok($$SELECT chain(4097)$$, '54000', 'graph has more than 4096 nodes');
SELECT throws_ok($$SELECT chain(1, repeat('x', 256))$$, '54000', NULL, 'a long label');
SELECT throws_ok($$SELECT chain(1, repeat('x', 2000000))$$, '54000', 'a JSON value is longer than 1 MB');

SELECT is(try_graph('{"nodes": 1}'), NULL, 'try_graph gives NULL for a bad value');
SELECT is(try_graph(repeat('C', 200000)), NULL, 'and for one over a limit');
SELECT is(graph_input_error('{"nodes": 1}'), 'expected an array for "nodes", found the number 1', 'the reason');
SELECT is(graph_input_error('{"nodes": []}'), NULL, 'a good value has none');

SELECT results_eq($$SELECT node, label FROM graph_nodes('OC#N')$$, $$VALUES (0, 'O'), (1, 'C'), (2, 'N')$$, 'nodes');
SELECT results_eq($$SELECT source, target, label FROM graph_edges('OC#N')$$, $$VALUES (0, 1, '1'), (1, 2, '3')$$, 'edges');
SELECT is(graph_to_json('C=O'), '{"directed": false, "multigraph": false, "graph": {},
  "nodes": [{"id": 0, "label": "C"}, {"id": 1, "label": "O"}], "links": [{"source": 0, "target": 1, "label": "2"}]}',
  'node-link form');

CREATE TABLE stored AS SELECT chain(4096, repeat('x', 255)) AS g;
SELECT results_eq('SELECT graph_node_count(g), graph_edge_count(g) FROM stored', 'VALUES (4096, 4095)',
                  'counts of a toasted value');

CREATE TABLE compounds AS SELECT id, try_graph(smiles) AS g FROM nci;
SELECT is(count(*) FILTER (WHERE g::text::graph = g), count(g), 'text round trips') FROM compounds;
SELECT cmp_ok(max(pg_column_size(g)), '<=', 128, 'a 25-atom compound takes at most 128 bytes')
FROM compounds WHERE graph_node_count(g) = 25;

SELECT isnt('CCO'::graph, 'OCC', '= compares graphs as stored');
SELECT is(graph_canonical('CCO'), graph_canonical('OCC'), 'canonical forms are equal');
SET enable_hashagg = off;
SELECT is((SELECT count(*) FROM (SELECT g FROM compounds GROUP BY g) s),
          (SELECT count(*) FROM (SELECT g::text FROM compounds GROUP BY 1) s), 'grouping by sorting');
RESET enable_hashagg;
SET enable_sort = off;
SELECT is((SELECT count(*) FROM (SELECT g FROM compounds GROUP BY g) s),
          (SELECT count(*) FROM (SELECT g::text FROM compounds GROUP BY 1) s), 'grouping by hashing');
RESET enable_sort;

CREATE TABLE registry (g graph);
CREATE UNIQUE INDEX ON registry (graph_canonical(g));
INSERT INTO registry VALUES ('c1ccccc1O');
SELECT throws_ok($$INSERT INTO registry SELECT 'OC1=CC=CC=C1'::text$$, '23505', NULL, 'UNIQUE up to isomorphism');
SELECT ok(bool_and(amvalidate(oid)), 'the operator classes are valid') FROM pg_opclass WHERE opcname = 'graph_ops';

SELECT * FROM finish();
ROLLBACK;
