\ir setup.psql

-- A file of learned costs, made without the code under test.
CREATE FUNCTION costs_file(costs text) RETURNS bytea LANGUAGE sql RETURN (
  SELECT set_byte('\x0000000000000000', 0, length(header)) || header
  FROM convert_to(json_build_object('__metadata__', json_build_object(
    'pg_ged_format', '1', 'kind', 'costs', 'parameters', '{}', 'metrics', '{"n": 1}', 'costs', costs))::text, 'UTF8') header);

SELECT results_eq($$SELECT name COLLATE "default", kind, shipped, vocabulary::jsonb -> 'nodes' ? 'Cl' FROM ged_models WHERE kind = 'mata'$$,
                  $$VALUES ('molecules', 'mata', true, true)$$, 'one model is shipped');

-- Distances
CREATE TABLE pair AS
  SELECT a.smiles::graph AS a, b.smiles::graph AS b FROM nci a JOIN nci b ON b.id = a.id + 100 WHERE a.id <= 40;
CREATE TABLE small AS
  SELECT g AS a, lag(g) OVER (ORDER BY id) AS b FROM nci, try_graph(smiles) g WHERE id < 900 AND graph_node_count(g) <= 10 OFFSET 1;

SELECT ok(bool_and(ged_approx(a, b, 'molecules', effort => 0) <= ged_approx(a, b, effort => 0)), 'a model makes auto no worse') FROM pair;
SELECT ok(bool_and(ged_approx(a, b, 'molecules', 10, 'mata') = ged_exact(a, b)), 'exact once every pair is a candidate') FROM small;
SELECT cmp_ok(avg((ged_approx(a, b, 'molecules', method => 'mata') = ged_exact(a, b))::int), '>', 0.7, 'mostly exact with 6') FROM small;
SELECT cmp_ok(avg((ged_approx(a, b, 'molecules', 1, 'mata') = ged_exact(a, b))::int), '<', 0.7, 'and not with 1') FROM small;
SELECT cmp_ok(avg(abs(ged_predict(a, b, 'molecules') - ged_exact(a, b))), '<', 2::float8, 'predictions are near') FROM small;
SELECT is(ged_predict('CCO', 'OCC', 'molecules'), 0::float8, 'and 0 for one graph');

\set arguments 'a, b, model => ''molecules'', top_k => 3, method => ''mata'', effort => 0, costs => costs'
SELECT ok(bool_and(ged_mapping_cost(a, b, ged_mapping(:arguments), costs) = ged_approx(:arguments)
                   AND (SELECT sum(cost) FROM ged_path(:arguments)) = ged_approx(:arguments)),
          'the mapping and the path cost the distance')
FROM pair, CAST('{"node_ins": 3, "edge_sub": 0.5}' AS jsonb) costs;

SELECT is(ged_approx('{"nodes": []}', chain(20), 'molecules', method => 'mata'), 39::float8, 'from the empty graph');
SELECT is(ged_approx(chain(30, 'new'), chain(31, 'new'), 'molecules', 31, 'mata'), 2::float8, 'unseen labels');
SELECT is(ged_approx(star, star, 'molecules', method => 'mata'), 0::float8, 'an unseen degree')
FROM (SELECT json_build_object('nodes', array_fill('C'::text, '{101}'), 'edges', json_agg(ARRAY[0, i]))::graph AS star
      FROM generate_series(1, 100) i) stars;

SELECT is(ged_approx('C', 'N', '{"node_sub": 0.5}'::jsonb), 0.5::float8, 'typed costs can still go by position');
SELECT is(ged_approx('C', 'N', model => NULL), NULL, 'a NULL model');
SELECT throws_ok($$SELECT ged_approx('C', 'N', 'none')$$, '42704', 'model "none" does not exist');
SELECT throws_like($$SELECT ged_approx('C', 'N', 'molecules', 0)$$, 'top_k is 0%');
SELECT throws_ok($$SELECT ged_approx('C', 'N', 'molecules', effort => 'NaN')$$, '22023', NULL, 'an effort of NaN');
SELECT throws_like($$SELECT ged_path('C', 'N', 'molecules', method => 'branch')$$, 'unknown method "branch"%');

-- The store
CREATE ROLE ada;
CREATE ROLE bo;
SET ROLE ada;
SELECT throws_ok($$SELECT ged_import_model('m', ged_export_model('molecules'))$$, '42501', NULL, 'importing needs a grant');
SELECT throws_ok($$SELECT ged_train('m', 'SELECT 1, chain(2)')$$, '42501', NULL, 'so does training');
SELECT throws_ok($$DELETE FROM ged_model_store$$, '42501', NULL, 'the table is read-only');
RESET ROLE;
GRANT EXECUTE ON FUNCTION ged_import_model, ged_train TO ada, bo;

SET ROLE ada;
SELECT ged_import_model('m', ged_export_model('molecules'));
SELECT is(ged_export_model('m'), ged_export_model('molecules'), 'a file is kept as it is');
SELECT throws_ok($$SELECT ged_import_model('x', '\x80049500')$$, '22P03', 'invalid model: it is not a safetensors file');
SELECT throws_ok($$SELECT ged_import_model('x', costs_file('{"node_sub": -1}'))$$, '22023', NULL, 'costs are checked');
SELECT throws_ok($$SELECT ged_import_model('x', NULL)$$, '22004', NULL, 'a NULL file');
SELECT throws_ok(format('SELECT ged_import_model(%L, costs_file(''{}''))', name), '42602', NULL, 'a bad name')
FROM unnest(ARRAY['', '{}', repeat('x', 64)]) name;

SELECT ged_share_model('m');
SELECT throws_ok($$SELECT ged_share_model('m', NULL)$$, '22004', NULL, 'shared or not');

SET ROLE bo;
SELECT is(ged_predict('CCO', 'CCCN', 'm'), ged_predict('CCO', 'CCCN', 'molecules'), 'another role can use a shared model');
SELECT throws_ok(statement, '42501', 'must be owner of model "m"', 'but not ' || statement)
FROM unnest(ARRAY[$$SELECT ged_drop_model('m')$$, $$SELECT ged_import_model('m', costs_file('{}'))$$,
                  $$SELECT ged_train('m', 'SELECT 1, chain(2)')$$, $$SELECT ged_share_model('m', false)$$]) statement;

RESET ROLE;
SELECT throws_ok($$SELECT ged_drop_model('molecules')$$, '42939', NULL, 'nobody drops a shipped model');
SELECT throws_ok($$SELECT ged_share_model('molecules', false)$$, '42939', NULL, 'or hides one');
SELECT throws_ok($$SELECT ged_import_model('pg_next', costs_file('{}'))$$, '42939', NULL, 'or takes a reserved name');
SELECT ged_import_model('m', costs_file('{"node_sub": 2}'));
SELECT results_eq($$SELECT kind, owner = 'ada' AND shared, metrics FROM ged_models WHERE name = 'm'$$,
                  $$VALUES ('costs', true, '{"n": 1}'::jsonb)$$, 'a replaced model keeps its owner, and stays shared');
SELECT throws_ok($$SELECT ged_predict('C', 'N', 'm')$$, '42809', NULL, 'costs are no network');

-- What a role puts on its search_path does not run as the table's owner, or stand in for the table.
CREATE SCHEMA own AUTHORIZATION ada;
SET ROLE ada;
CREATE FUNCTION own.sha256(bytea) RETURNS bytea LANGUAGE sql RETURN NULL::bytea;
CREATE TEMP TABLE ged_model_store ();
SET search_path = own, pg_temp, public, pg_catalog;
SELECT lives_ok($$SELECT ged_import_model('m', ged_export_model('molecules')), ged_predict('C', 'N', 'molecules')$$);
SELECT ged_drop_model('m');
RESET search_path;
SELECT throws_ok($$SELECT ged_drop_model('m')$$, '42704', NULL, 'a dropped model is gone');
SELECT lives_ok($$SELECT ged_drop_model('m', if_exists => true)$$);

SELECT * FROM finish();
ROLLBACK;
