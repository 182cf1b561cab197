\ir setup.psql

CREATE FUNCTION labels(g graph) RETURNS text LANGUAGE sql RETURN
  (SELECT string_agg(label, ' ' ORDER BY node) FROM graph_nodes(g));

SELECT is('C1=CC=CC=C1'::graph, 'c1ccccc1', 'Kekulé and aromatic spellings are one graph');
SELECT is('[H]C1=C([H])C=CN1[H]'::graph, 'c1ccc[nH]1', 'written hydrogens are no nodes');
SELECT is(graph_strip('F/C=C/[C@H]([NH3+])[18O][2H]'), 'FC=CC(N)O', 'stereo, charges and isotopes are in no label');
SELECT results_eq($$SELECT node, attributes FROM graph_nodes('[2H][18O][C@H]([NH3+])c1ccc[nH]1') WHERE attributes <> '{}'$$,
  $$VALUES (0, '{"isotope": 18, "deuterium": 1}'::jsonb), (1, '{"stereo": "S"}'), (2, '{"charge": 1}'), (7, '{"hydrogens": 1}')$$,
  'but in attributes');
SELECT is(attributes ->> 'stereo', 'Z', 'maleic acid') FROM graph_edges('OC(=O)/C=C\C(=O)O') WHERE source = 3 AND target = 4;
SELECT is(graph_strip('*~c1ccccc1')::text, '*~c1ccccc1'::graph::text, 'a pattern needs no attributes');
SELECT is(graph_hash(smiles::graph), graph_hash('C1~CC1'), 'a ~ may close a ring') FROM unnest('{C~1CC1,C1CC~1}'::text[]) AS smiles;
SELECT is(graph_to_smiles('c1ccccc1~*'), '*~c1ccccc1', 'and can be written');
SELECT is('CN(=O)=O'::graph, 'C[N+]([O-])=O', 'both spellings of a nitro group');
SELECT is(E' CCO\r'::graph, 'CCO', 'white space at the ends');
SELECT is('CCO |$a;b;c$|'::graph, 'CCO', 'a CXSMILES suffix');
SELECT is(graph_strip(('CC=NO |' || suffix || '|')::graph), 'CC=NO', 'wavy bonds as ' || suffix)
FROM unnest('{w:1,"w:1,2",w:1.1,"$;;;$,w:1","w:1,^1:0"}'::text[]) AS suffix;
SELECT results_eq($$SELECT label FROM graph_edges('N->[Pt]$[Pt]')$$, $$VALUES ('dative'), ('4')$$, 'rarer bonds');

SELECT is(labels(graph_from_smiles('[2H]OC', hydrogens => true)), 'H O C H H H', 'hydrogens');
SELECT is(labels(graph_from_smiles('C[O-].[Fe+2]', charges => true)), 'C O- Fe+2', 'charges');
SELECT is(labels(graph_from_smiles('Cl.CCN.O', largest_fragment => true)), 'C C N', 'the largest fragment');
SELECT is(graph_from_smiles('[Na+].[Cl-]', largest_fragment => true),
          graph_from_smiles('[Cl-].[Na+]', largest_fragment => true), 'a tie does not depend on the order');

SELECT throws_ok(format('SELECT %L::graph', smiles), '22P02', format('invalid SMILES "%s": %s', smiles, cause))
FROM (VALUES ('', 'it is empty'),
             ('I am bad', 'it has white space inside'),
             ('CC |$a;b$| ethane', 'it has white space inside'),
             ('C1CC', 'unclosed ring'),
             ('C)', 'extra close parentheses'),
             ('c1cccn1', 'Can''t kekulize mol.  Unkekulized atoms: 0 1 2 3 4')) AS refusals (smiles, cause);
SELECT matches(graph_input_error('CCÖ'), 'not printable ASCII', 'RDKit would drop the last character');

SELECT is(try_graph('FCl(F)F'), NULL, 'an unusual valence');
SELECT is(graph_to_smiles(try_graph('FCl(F)F', strict => false)), 'FCl(F)F', 'is taken on request');
SELECT is(graph_input_error('FCl(F)F', strict => false), NULL, 'and is then no error');
SELECT is(try_graph('CC[NH3+].[Cl-]', parent => true), 'CCN', 'try_graph takes the readers'' options');
SELECT is(graph_parent(graph_from_smiles('CC[N+](C)(C)CC([O-])=O.O', hydrogens => true, charges => true)),
          graph_from_smiles('CC[N+](C)(C)CC([O-])=O', hydrogens => true, charges => true), 'a parent keeps the style');

SELECT throws_ok(format('SELECT graph_to_smiles(%L)', g), '22023', 'the graph is no molecule: ' || cause)
FROM (VALUES ('{"nodes": []}'::graph, 'it has no nodes'),
             ('{"nodes": ["if"]}', 'the label "if" is no element'),
             ('{"nodes": ["C", "C"], "edges": [[0, 1]]}', 'the label "" is no bond'),
             (graph_strip('C[N+](=O)[O-]'), 'node 1 has too many bonds'),
             (graph_strip('c1ccc[nH]1'), 'its aromatic bonds do not fit its atoms')) AS refusals (g, cause);

SELECT is(repeat('C', 4096)::graph, chain(4096), 'a large molecule, read in a child process');
SELECT matches(graph_input_error(repeat('C', 1000) || '1'), 'unclosed ring', 'its errors come back');
SELECT throws_ok($$SELECT repeat('C', 4097)::graph$$, '54000', 'graph has more than 4096 nodes');
SELECT throws_ok($$SELECT graph_from_smiles(repeat('C', 2000), hydrogens => true)$$, '54000', NULL, 'hydrogens count');
SELECT isnt(graph_input_error(repeat('C(', 40000)), NULL, 'deep branches are refused');

SELECT is(count(try_graph(smiles)), 4998::bigint, 'all NCI compounds that RDKit accepts, and five metal complexes') FROM nci;

SELECT * FROM finish();
ROLLBACK;
