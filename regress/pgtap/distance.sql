\ir setup.psql

\set empty '''{"nodes": []}'''
SELECT is(ged_approx(a::graph, b::graph, costs::jsonb), distance::float8, why)
FROM (VALUES ('CO', 'CN', '{}', 1, 'a relabelling'),
             ('C', 'CCl', '{}', 2, 'a node and its edge'),
             (:empty, 'CCO', '{}', 5, 'from the empty graph'),
             (:empty, 'CO', '{"node_labels": {"O": {"ins": 5}}}', 7, 'per-label costs from the empty graph'),
             ('C1CCCCC1', 'C1CC1.C1CC1', '{}', 4, 'a hexagon and two triangles'),
             ('CO', 'CN', '{"node_sub": 9}', 4, 'deleting and inserting a node beats a dear substitution'),
             ('C=C', 'CC', '{"edge_sub": 9}', 2, 'and so for an edge'),
             ('C', 'CC', '{"node_ins": 3}', 4, 'insertion'),
             ('CC', 'C', '{"node_ins": 3}', 2, 'is not deletion'),
             ('CCC', 'NNN', '{"node_sub": 0.1}', 0.3, 'decimals add up exactly'),
             ('CBr', 'CCl', '{"node_labels": {"Cl": {"sub": {"Br": 0.25}}}}', 0.25, 'a substitution holds both ways'),
             ('F', 'Br', '{"node_labels": {"Cl": {"sub": {"F": 0.1, "Br": 0.1}}}}', 1, 'relabellings do not chain'),
             ('C=C', 'C#C', '{"edge_labels": {"2": {"sub": {"3": 0.5}}}}', 0.5, 'per-label edge costs')
     ) AS cases (a, b, costs, distance, why);

SELECT is(ged_similarity('CCO', 'CCN'), exp(-1::float8 / 3), 'similarity');
SELECT is(ged_similarity(:empty, :empty), 1::float8, 'of two empty graphs');
SELECT ok(ged_within('CCC', 'NNN', 0.3, '{"node_sub": 0.1}'), 'three edits of 0.1 are within 0.3');
SELECT ok(NOT ged_within('C', 'C', -1) AND ged_within('C', 'N', 'Infinity'), 'negative and infinite distances');
SELECT is(ged_bounds('CCC', 'C1CC1', method => 'branch')::text, '(1,1,t)', 'BRANCH on a closed ring');
SELECT is((ged_bounds('C1CCCCC1', 'C1CC1.C1CC1', method => 'branch')).lower, 0::float8, 'BRANCH sees only branches');

SELECT throws_ok(format($$SELECT ged_approx('C', 'N', costs => %L)$$, costs), '22023', 'invalid costs: ' || cause)
FROM (VALUES ('[]', 'the argument must be a JSON object'),
             ('{"node_subst": 2}', 'unknown key "node_subst"'),
             ('{"node_sub": -1}', 'node_sub is negative'),
             ('{"edge_del": "NaN"}', 'edge_del must be a finite number'),
             ('{"node_sub": 1e400}', 'node_sub must be a finite number'),
             ('{"node_labels": {"C": 1}}', 'the entry of label "C" must be a JSON object'),
             ('{"node_labels": {"C": {"add": 1}}}', 'unknown key "add" of label "C"'),
             ('{"node_labels": {"C": {"sub": {"C": 1}}}}', 'keeping label "C" is no edit, and cannot have a cost'),
             ('{"node_labels": {"C": {"sub": {"N": 1}}, "N": {"sub": {"C": 2}}}}',
              'substituting "N" and "C" is given two costs')) AS refusals (costs, cause);
SELECT throws_ok($$SELECT ged_approx('C', 'N', effort => -1)$$, '22023', NULL, 'a negative effort');
SELECT throws_ok($$SELECT ged_approx('C', 'N', effort => 'NaN')$$, '22023', NULL, 'an effort of NaN');
SELECT throws_ok($$SELECT ged_approx('C', 'N', method => 'best')$$, '22023', 'unknown method "best"');
SELECT throws_ok($$SELECT ged_within('C', 'N', 'NaN')$$, '22023', 'max_distance is NaN');

-- Arguments change from row to row, so nothing that a call site keeps may go stale.
CREATE TABLE pairs AS
SELECT x.smiles::graph AS a, y.smiles::graph AS b,
       (ARRAY['{}', '{"node_sub": 2.5, "node_del": 0.7, "edge_ins": 0.3}',
              '{"node_labels": {"O": {"del": 3, "sub": {"N": 0.25}}}, "edge_sub": 5}'])[1 + x.id % 3]::jsonb AS costs
FROM nci x JOIN nci y ON y.id = x.id + 100 WHERE x.id <= 60;
CREATE TABLE solved AS SELECT *, ged_approx(a, b, costs) AS d, ged_mapping(a, b, costs) AS mapping FROM pairs;

SELECT cmp_ok(count(*), '>', 50::bigint, 'there are pairs to check') FROM solved;
SELECT ok(bool_and(ged_mapping_cost(a, b, mapping, costs) = d), 'the mapping costs the value') FROM solved;
SELECT ok(bool_and(abs((SELECT sum(cost) FROM ged_path(a, b, costs)) - d) < 1e-9), 'so does the path') FROM solved;
SELECT ok(bool_and(ged_within(ged_apply(a, b, mapping, costs => costs), b, 0)), 'the path ends at b') FROM solved;
SELECT ok(bool_and(ged_exact(a, b, costs) BETWEEN lower AND upper AND upper = d AND exact = (lower = upper)),
          'the bounds hold the exact distance') FROM solved, ged_bounds(a, b, costs);
SELECT ok(bool_and(ged_within(a, b, e, costs) AND NOT ged_within(a, b, e - 0.001, costs)), 'ged_within is exact')
FROM solved, ged_exact(a, b, costs) e;
SELECT ok(bool_and(a <-> b = ged_approx(graph_canonical(b), graph_canonical(a))), 'order and numbering do not matter')
FROM solved;

SET ged.max_simd = portable;
SELECT is(ged_simd(), 'portable', 'SIMD can be turned off');
SELECT ok(bool_and(ged_mapping(a, b, costs) = mapping), 'which changes no mapping') FROM solved;

SELECT * FROM finish();
ROLLBACK;
