\ir setup.psql

CREATE FUNCTION labels(g graph) RETURNS text LANGUAGE sql RETURN
  (SELECT string_agg(label, ' ' ORDER BY node) FROM graph_nodes(g));

SELECT is('C1=CC=CC=C1'::graph, 'c1ccccc1', 'Kekulé and aromatic spellings are one graph');
SELECT is('[H]C1=C([H])C=CN1[2H]'::graph, 'c1ccc[nH]1', 'written hydrogens and their isotopes are dropped');
SELECT is('F/C=C/[C@H](N)O'::graph, 'FC=CC(N)O', 'stereochemistry is dropped');
SELECT is('CN(=O)=O'::graph, 'C[N+]([O-])=O', 'both spellings of a nitro group');
SELECT is(E' CCO\r'::graph, 'CCO', 'white space at the ends');
SELECT is('CCO |$a;b;c$|'::graph, 'CCO', 'a CXSMILES suffix');
SELECT is(('CC=NO |' || suffix || '|')::graph, 'CC=NO', 'wavy bonds as ' || suffix)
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

SELECT is(repeat('C', 4096)::graph, chain(4096), 'a large molecule, read in a child process');
SELECT matches(graph_input_error(repeat('C', 1000) || '1'), 'unclosed ring', 'its errors come back');
SELECT throws_ok($$SELECT repeat('C', 4097)::graph$$, '54000', 'graph has more than 4096 nodes');
SELECT throws_ok($$SELECT graph_from_smiles(repeat('C', 2000), hydrogens => true)$$, '54000', NULL, 'hydrogens count');
SELECT isnt(graph_input_error(repeat('C(', 40000)), NULL, 'deep branches are refused');

SELECT is(count(try_graph(smiles)), 4993::bigint, 'all NCI compounds that RDKit accepts') FROM nci;

SELECT * FROM finish();
ROLLBACK;
