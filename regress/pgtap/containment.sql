\ir setup.psql
\ir agreement.psql

SELECT is(graph_contains(g::graph, pattern::graph, edits), expected, why) FROM (VALUES
  ('Cc1ccccc1', 'c1ccccc1', 0, true, 'toluene contains benzene'),
  ('c1ccccc1', 'Cc1ccccc1', 1, false, 'deleting an atom deletes its bond too'),
  ('c1ccccc1', 'Cc1ccccc1', 2, true, 'which makes two edits'),
  ('Cc1ccncc1', 'c1ccccc1', 1, true, 'a relabelling is one'),
  ('C1CC1', 'CCC', 0, true, 'further edges do no harm'),
  ('Clc1ccccc1', '*c1ccccc1', 0, true, 'any atom'),
  ('*c1ccccc1', 'Clc1ccccc1', 0, false, 'a wildcard is one only in the pattern'),
  ('CC=O', 'C~O', 0, true, 'any bond'),
  ('CC.O', 'C~O', 0, false, 'is still a bond'),
  ('OCCO', 'CO.CO', 0, true, 'two parts'),
  ('OCO', 'CO.CO', 0, false, 'share no atom'),
  ('C', '{"nodes": []}', 0, true, 'the empty pattern'),
  ('{"nodes": []}', 'CCO', 2147483647, true, 'any number of edits'),
  ('{"nodes": [{"label": "C", "x": 1}]}', '{"nodes": [{"label": "C", "x": 2}]}', 0, true, 'attributes are ignored'),
  ('{"nodes": ["a", "b"], "edges": [[0, 1]], "directed": true}', '{"nodes": ["a", "b"], "edges": [[1, 0]], "directed": true}',
   0, false, 'direction counts'),
  ('{"nodes": ["a", "a"], "edges": [[0, 1]]}', '{"nodes": ["a"], "edges": [[0, 0]]}', 0, false, 'a loop matches only a loop')
) AS cases (g, pattern, edits, expected, why);

SELECT ok('CCO'::graph @> 'CO' AND 'CO'::graph <@ 'CCO' AND NOT 'CO'::graph @> 'CCO', 'the operators');
SELECT throws_ok($$SELECT graph_contains('C', 'C', -1)$$, '22023', 'max_edits is -1, but cannot be negative');

SELECT is(graph_match('NCCO', 'OC'), '[0:1]={3,2}', 'the match');
SELECT is(graph_match('NCCO', 'OC', 5), '[0:1]={3,2}', 'has the fewest edits');
SELECT is(graph_match('CO', 'OCN', 2), '[0:2]={1,0,NULL}', 'and NULL for a deleted node');
SELECT is(graph_match('NCCO', 'OO'), NULL, 'no match');
SELECT is(graph_match('C', '{"nodes": []}'), '{}', 'the empty match');

CREATE TABLE compounds AS SELECT id, CASE WHEN id % 500 <> 0 THEN try_graph(smiles) END AS g FROM nci;
INSERT INTO compounds VALUES (-1, chain(3000)), (-2, chain(100, 'N'));
CREATE INDEX compounds_ged ON compounds USING ged (g);
CREATE TABLE scaffolds (id, pattern, edits) AS VALUES (1, 'c1ccc2ncccc2c1'::graph, 0), (2, 'C1COCCN1', 1), (3, NULL, 0), (4, 'C', NULL);
CREATE TABLE parts (LIKE compounds) PARTITION BY HASH (id);
CREATE TABLE part_0 PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE part_1 PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO parts SELECT * FROM compounds;
CREATE INDEX ON parts USING ged (g);
ANALYZE compounds, scaffolds, parts;

SELECT agrees(replace(query, '?', '''c1ccc2ncccc2c1'''), why) FROM (VALUES
  ('SELECT id FROM compounds WHERE g @> ? ORDER BY id', 'the operator'),
  ('SELECT id FROM compounds WHERE ? <@ g ORDER BY id', 'commuted'),
  ('SELECT id FROM compounds WHERE graph_contains(g, ?) ORDER BY id', 'the function'),
  ('SELECT id FROM compounds WHERE graph_contains(g, ?, 2) ORDER BY id', 'within edits'),
  ('SELECT id FROM compounds WHERE g @> ''*~S(~*)(=O)~N'' ORDER BY id', 'wildcards'),
  ('SELECT id FROM compounds WHERE g @> chain(400) OR g @> chain(70, ''N'') ORDER BY id', 'large graphs, in a bitmap'),
  ('SELECT id FROM compounds WHERE g @> ? AND g @> ''Cl'' AND id % 2 = 0 ORDER BY id', 'two patterns and a filter'),
  ('SELECT id FROM compounds WHERE g @> ? AND ged_within(g, ?, 6) ORDER BY id', 'with a distance'),
  ('SELECT g <-> ''CCOc1ccccc1'' d FROM compounds WHERE g @> ? ORDER BY d LIMIT 5', 'the nearest that keep a core'),
  ('SELECT g <-> ged_query(''CCO'', relative => true) d FROM parts WHERE graph_contains(g, ?, 1) ORDER BY d LIMIT 5',
   'the nearest in partitions'),
  ('SELECT id FROM parts WHERE g @> ? ORDER BY id', 'partitions'),
  ('SELECT s.id, c.id FROM scaffolds s JOIN compounds c ON c.g @> s.pattern ORDER BY 1, 2', 'a join'),
  ('SELECT s.id, c.id FROM scaffolds s JOIN compounds c ON graph_contains(c.g, s.pattern, s.edits) ORDER BY 1, 2',
   'a join with edits')
) AS cases (query, why);

SELECT is(answer(query), scanned_answer(query), 'the indexed graph as the pattern')
FROM (VALUES ('SELECT id FROM compounds WHERE g <@ ''CC(=O)Oc1ccccc1C(=O)O'' ORDER BY id'),
             ('SELECT id FROM compounds WHERE graph_contains(''CC(=O)Oc1ccccc1C(=O)O'', g, 1) ORDER BY id')) AS cases (query);

SELECT is(count(*) FILTER (WHERE graph_contains(g, pattern, edits)
                                 <> ged_within(pattern, g, edits, '{"node_ins": 0, "edge_ins": 0}')), 0::bigint,
          'it is the distance with free insertions')
FROM compounds, (VALUES ('O=C(O)c1ccccc1N'::graph)) p (pattern), generate_series(0, 4) edits WHERE id BETWEEN 1 AND 300;

CREATE FUNCTION estimated_rows(query text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  plan json;
BEGIN
  EXECUTE 'EXPLAIN (FORMAT json) ' || query INTO plan;
  RETURN plan -> 0 -> 'Plan' ->> 'Plan Rows';
END $$;
SELECT ok(estimate BETWEEN matches / 2 AND matches * 2, 'the planner samples how common a pattern is: ' || condition)
FROM (VALUES ('g @> ''c1ccccc1'''), ('''C=O'' <@ g'), ('graph_contains(g, ''CCCCCN'', 1)')) AS cases (condition),
     estimated_rows('SELECT FROM compounds WHERE ' || condition) AS estimate,
     CAST(btrim(answer('SELECT count(*) FROM compounds WHERE ' || condition), '{()}') AS int) AS matches;

SET enable_seqscan = off;
SET enable_sort = off;
SELECT is(count(*), (SELECT count(*) FROM compounds WHERE graph_match(g, 'C1COCCN1') IS NOT NULL),
          'an ordered scan returns every match, and no NULL')
FROM (SELECT g <-> 'CCO' AS d FROM compounds WHERE g @> 'C1COCCN1' ORDER BY d) AS nearest;
SELECT ok(examined > dropped AND dropped > 0, 'ged_last_search counts the matcher''s rows')
FROM ged_last_search() WHERE stage = 'pattern';
SELECT throws_ok($$SELECT FROM compounds WHERE graph_contains(g, chain(4000), -1)$$, '22023');

SELECT * FROM finish();
ROLLBACK;
