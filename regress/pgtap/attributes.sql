\ir setup.psql

CREATE TABLE given AS SELECT
  '{"nodes": ["C", {"label": "O", "charge": -1, "x": 0.5}], "edges": [[0, 1, "1", {"ring": false}]], "names": ["a", [1, "b"]]}'
    AS text,
  '{"directed": false, "multigraph": false, "graph": {},
    "nodes": [{"id": "a", "label": "C"}, {"id": [1, "b"], "label": "O", "charge": -1, "x": 0.5}],
    "links": [{"source": "a", "target": [1, "b"], "label": "1", "ring": false}]}'::jsonb AS node_link;

SELECT is(text::graph::text, text, 'names and attributes survive the text form') FROM given;
SELECT is(graph_to_json(text::graph), node_link, 'and are in the node-link form') FROM given;
SELECT is(node_link::graph, text::graph, 'which casts directly') FROM given;
SELECT is(graph_from_json(node_link), text::graph, 'as the function reads it') FROM given;
SELECT results_eq('SELECT n.* FROM given, graph_nodes(text::graph) n',
  $$VALUES (0, 'C', 'a', '{}'::jsonb), (1, 'O', '[1, "b"]', '{"charge": -1, "x": 0.5}')$$, 'nodes');
SELECT results_eq('SELECT e.* FROM given, graph_edges(text::graph) e', $$VALUES (0, 1, '1', '{"ring": false}'::jsonb)$$, 'edges');
SELECT is(graph_strip(text::graph), 'CO', 'stripping leaves the labels') FROM given;
SELECT is(graph_strip(text::graph, '{charge}')::text, '{"nodes": ["C", {"label": "O", "charge": -1}], "edges": [[0, 1, "1"]]}',
          'and the attributes that are listed') FROM given;
SELECT is(text::graph <-> 'CO', 0::float8, 'attributes cost nothing by default') FROM given;
SELECT is('{"nodes": [{"id": 0, "label": "C", "x": null}, {"id": 1.0, "label": "O"}],
            "edges": [{"source": 0, "target": 1, "label": 1}]}'::graph, 'CO', 'the ids from 0 are no names, and null is no value');

SELECT is(graph_to_json(graph_from_json(document)::text::graph) #> '{nodes,0,v}', value, 'the value ' || value::text)
FROM unnest('{9007199254740993, -9223372036854775808, 18446744073709551615, 1e300, -2.5e-300, 0.1, true}'::jsonb[]
            || ARRAY['"é\"\n"', '""', '[]', '{"b": [1, null, "é"], "a": {}}']::jsonb[]) value,
  jsonb_build_object('nodes', jsonb_build_array(jsonb_build_object('label', '', 'v', value)), 'links', '[]'::jsonb) document;

SELECT is(graph_hash('{"nodes": [{"label": "O", "x": 0.50, "charge": -1.0}, "C"], "edges": [[1, 0, "1", {"ring": false}]]}'),
          graph_hash(text::graph), 'the hash ignores names, numbering and the spelling of numbers') FROM given;
SELECT isnt(graph_hash(replace(text, old, new)::graph), graph_hash(text::graph), 'but tells ' || old || ' from ' || new)
FROM given, (VALUES ('-1', '1'), ('-1', '"-1"'), ('"x"', '"y"'), ('false', 'true'), ('false', '0')) AS changes (old, new);
CREATE TABLE registry (g graph);
CREATE UNIQUE INDEX ON registry (graph_hash(g));
SELECT lives_ok('INSERT INTO registry VALUES (chain(4096))', 'a unique index takes a graph of any size');
SELECT throws_ok('INSERT INTO registry VALUES (chain(4096))', '23505');

SELECT is(graph_from_graphml('<graphml><key id="l" for="node" attr.name="label"/><key id="i" for="node" attr.name="id"/>
    <key id="w" for="edge" attr.name="w" attr.type="double"><default>1.0</default></key>
    <key id="s" for="node" attr.name="s"/><key id="b" for="all" attr.name="b" attr.type="boolean"/>
    <graph><data key="b">0</data><node id="n0"><data key="s">C</data><data key="l">7</data><data key="i">x</data></node>
      <node id="n1"><data key="s">O</data><data key="b">True</data></node><edge source="n1" target="n0"/></graph></graphml>',
    's', '')::text,
  '{"nodes": [{"label": "C", "id_": "x", "label_": "7"}, {"label": "O", "b": true}], "edges": [[0, 1, "", {"w": 1}]], '
  '"names": ["n0", "n1"], "graph": {"b": false}}', 'GraphML''s types, defaults and ids');
SELECT is(graph_from_gxl('<gxl><graph edgemode="undirected"><node id="0"><attr name="x"><float>+1.5</float></attr>
    <attr name="p"><tup><int>1</int><string>a</string></tup></attr></node></graph></gxl>', '')::text,
  '{"nodes": [{"label": "", "p": [1, "a"], "x": 1.5}], "edges": []}', 'GXL''s');
SELECT is(graph_from_json('{"multigraph": true, "nodes": [{"id": 0}, {"id": 1}],
    "links": [{"source": 0, "target": 1, "key": 0, "label": "b"}, {"source": 1, "target": 0, "key": 1, "label": "a"}]}',
    merge_parallel => true), '{"nodes": ["", ""], "edges": [[0, 1, "a"]]}', 'the least of parallel edges stays on request');
SELECT is(graph_edge_count(text::graph), edges, what) FROM (VALUES
  ('{"nodes": ["a", "b"], "edges": [[0, 1], [1, 0]]}', 1, 'an edge that is repeated unchanged is one edge'),
  ('{"multigraph": true, "nodes": ["a", "b"], "edges": [[0, 1], [1, 0]]}', 2, 'but not in a declared multigraph'),
  ('{"nodes": ["a", "b"], "edges": [[0, 1, "x"], [1, 0, "y"]]}', 2, 'edges with other labels are parallel'),
  ('{"nodes": [{"id": 0}, {"id": 1}], "links": [{"source": 0, "target": 1, "w": 1}, {"source": 1, "target": 0, "w": 2}]}',
   2, 'and so are edges with other attributes')) AS cases (text, edges, what);
SELECT is(ged_exact('{"nodes": [{"at": [1, 0]}]}', format('{"nodes": [{"at": %s}]}', vector)::graph,
    '{"node_attributes": {"at": 0.25}}'), distance, 'the distance to the vector ' || vector)
  FROM (VALUES ('[1, 0.5]', 0.125::float8), ('[-1, 0]', 0.5), ('[4, 4]', 1.25), ('[1, 0, 2]', 0.5), ('1', 0)) AS cases (vector, distance);

SELECT matches(hint_of(format('%L::graph', text)), cause, cause) FROM (VALUES
  ('{"nodes": [{"id": 1}, {"id": 2}], "edges": [[1, 2]]}', 'has an id, but edges are arrays.*"names"'),
  ('{"nodes": ["a", "b"], "names": [1, 1.0]}', 'two nodes have the name "1"'),
  ('{"nodes": ["a", "b"], "names": ["a"]}', '2 nodes, but 1 names'),
  ('{"nodes": ["a", "b"], "edges": [[0, 1, {"source": 1}]]}', 'cannot be named "source"'),
  ('{"nodes": [{"label": "a"}], "egdes": []}', 'unknown key "egdes"'),
  ('{"nodes": [{"id": 0}], "adjacency": [[]]}', 'adjacency_data'),
  ('{"data": [], "elements": {"nodes": [], "edges": []}}', 'Cytoscape'),
  ('{"id": 0, "children": [{"id": 1}]}', 'tree_data'),
  ('{"graph": {"nodes": [], "edges": []}}', 'JSON Graph Format'),
  ('[[0, 1], [1, 2]]', 'not an array'),
  ('{"nodes": [{"v": "' || repeat('x', 70000) || '"}]}', 'longer than 65536 bytes'),
  ('{"nodes": [{"v": ' || repeat('[', 1000) || '}]}', 'too deeply nested')) AS refusals (text, cause);

SELECT * FROM finish();
ROLLBACK;
