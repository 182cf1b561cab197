\ir setup.psql

CREATE FUNCTION arcs(edges text, directed boolean DEFAULT true) RETURNS graph LANGUAGE sql RETURN
  format('{"nodes": ["a", "b"], "edges": %s, "directed": %s}', edges, directed::text)::graph;
CREATE FUNCTION point_at(attributes text) RETURNS graph LANGUAGE sql RETURN format('{"nodes": [%s]}', attributes)::graph;

SELECT is(arcs('[[1, 1], [1, 0, "x"], [0, 1]]')::text,
          '{"nodes": ["a", "b"], "edges": [[0, 1, ""], [1, 0, "x"], [1, 1, ""]], "directed": true}', 'arcs and loops are kept');
SELECT results_eq($$SELECT source, target FROM graph_edges(arcs('[[1, 0]]'))$$, 'VALUES (1, 0)', 'an arc''s ends');
SELECT is(graph_is_directed(arcs('[]')), true, 'a graph without edges is still directed');
SELECT isnt(graph_hash(arcs('[[0, 1]]')), graph_hash(arcs('[[1, 0]]')), 'the hash respects direction');
SELECT is(g, arcs('[[1, 0], [1, 1]]'), how) FROM (VALUES
  (graph_from_gspan(E'v 0 a\nv 1 b\ne 1 0\ne 1 1', directed => true), 'gSpan'),
  (graph_from_arrays('{a,b}', '{1,1}', '{0,1}', directed => true), 'arrays'),
  (graph_strip(graph_from_gxl('<gxl><graph><node id="a"/><node id="b"/><edge from="b" to="a"/><edge from="b" to="b"/></graph></gxl>',
                              'id')), 'GXL without an edgemode')) AS readings (g, how);

SELECT is(a <-> b, distance::float8, how) FROM (VALUES
  (arcs('[[0, 1]]'), arcs('[[1, 0]]'), 2, 'reversing an arc'),
  (arcs('[[0, 1]]'), arcs('[[0, 1], [1, 0]]'), 1, 'adding the opposite arc'),
  (arcs('[[0, 1]]'), arcs('[[0, 1]]', false), 2, 'an arc is no undirected edge'),
  (arcs('[[0, 0]]'), arcs('[[0, 0]]', false), 2, 'nor is a directed loop'),
  (arcs('[[0, 0, "x"]]'), arcs('[[0, 0, "y"]]'), 1, 'relabelling a loop'),
  (arcs('[]'), arcs('[]', false), 0, 'without edges, direction makes no difference')) AS pairs (a, b, distance, how);
SELECT results_eq($$SELECT op, a_node, a_node2, b_node, b_node2 FROM ged_path(arcs('[[1, 0]]'), arcs('[[1, 1]]'))$$,
                  $$VALUES ('edge_del', 1, 0, NULL, NULL), ('edge_ins', NULL, NULL, 1, 1)$$, 'a path names an arc''s source first');
SELECT is(ged_apply('{"nodes": ["a", "b"], "names": ["p", "q"]}', '{"nodes": ["c", {"label": "a", "x": 1}], "names": ["p", "r"]}',
                    '{1,NULL}')::text,
          '{"nodes": [{"label": "a", "x": 1}, "c"], "edges": [], "names": ["p", 0]}', 'applying a path keeps names distinct');

SELECT is(ged_exact(point_at(a), point_at(b), '{"node_del": 50, "node_attributes": {"x": 1, "y": 2, "s": 0.25}}'), distance::float8, how)
FROM (VALUES
  ('{"x": 3, "y": 1}', '{"y": -1}', 5, 'numbers make a norm, and a missing one is 0'),
  ('{"label": "a", "x": 3, "s": "R"}', '{"s": "S", "z": 9}', 4.25, 'labels, numbers and other attributes add up'),
  ('{"s": false}', '{}', 0.25, 'a missing boolean differs'),
  ('{"x": 7}', '{"x": "7"}', 1, 'a number and a text differ'),
  ('{"x": 1e308}', '{"x": -1e308}', 51, 'far nodes are deleted and inserted')) AS pairs (a, b, distance, how);
SELECT throws_ok($$SELECT ged_mapping_cost(point_at('{"x": 1e300}'), point_at('{}'), '{0}', '{"node_attributes": {"x": 1}}')$$,
                 '54000', NULL, 'a substitution that is too dear to add up is refused');
SELECT throws_ok(format('SELECT ged_exact(arcs(''[]''), arcs(''[]''), %L)', costs), state, NULL, costs) FROM (VALUES
  ('{"node_attributes": {"x": -1}}', '22023'),
  ('{"node_attributes": {"x": {"del": 1}}}', '22023'),
  ('{"edge_attributes": 1}', '22023'),
  ('{"edge_attributes": {"x": 1}, "node_del": 1e9}', '54000')) AS refusals (costs, state);
SELECT is(ged_soft_gradient(point_at('{"x": 3}'), point_at('{"y": 4}'),
            '{"node_del": 90, "node_attributes": {"x": 1, "y": 1}}', 1e6, 1e6) -> 'node_attributes', '{"x": 1.8, "y": 3.2}',
          'the gradient by the weights');

SELECT * FROM finish();
ROLLBACK;
