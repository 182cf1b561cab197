\ir setup.psql

-- Molblocks

CREATE FUNCTION v2000(name text, atoms text[], bonds int[]) RETURNS text LANGUAGE sql RETURN
  format(E'%s\n  test\n\n%3s%3s  0  0  0  0  0  0  0  0999 V2000\n', name, cardinality(atoms), cardinality(bonds) / 3)
  || (SELECT string_agg(format(E'    0.0000    0.0000    0.0000 %-3s 0  0\n', atom), '') FROM unnest(atoms) atom)
  || (SELECT string_agg(format(E'%3s%3s%3s  0\n', bonds[i][1], bonds[i][2], bonds[i][3]), '')
      FROM generate_subscripts(bonds, 1) i)
  || E'M  END\n';
CREATE TABLE mol AS SELECT v2000('', '{C,C,O}', '{{1,2,1},{2,3,1}}') AS ethanol,
  v2000('', '{N,C,C,C,C}', '{{1,2,4},{2,3,4},{3,4,4},{4,5,4},{5,1,4}}') AS pyrrole;

SELECT is(graph_from_molblock(text), 'CCO', 'a molblock ' || how) FROM mol, LATERAL (VALUES
  (ethanol, 'as written'),
  (U&'\FEFF' || replace(ethanol, E'\n', E'\r\n'), 'from Windows'),
  (replace(ethanol, E'\n', E'\r'), 'with CR alone'),
  (replace(ethanol, E'\n', E'\n\n'), 'with blank lines'),
  (btrim(ethanol, E' \n'), 'that lost its blank name line'),
  (replace(ethanol, ' V2000', ''), 'without a version'),
  (ethanol || E'> <a>\n1\n\n$$$$\n', 'with data items')) AS variants (text, how);
SELECT is(graph_from_molblock(ethanol, hydrogens => true), graph_from_smiles('CCO', hydrogens => true)) FROM mol;
SELECT is(graph_from_molblock(pyrrole, true), graph_from_smiles('[nH]1cccc1', true), 'a ring''s hydrogen is found') FROM mol;
SELECT matches(hint_of(format('graph_from_molblock(%L, %s)', text, hydrogens::text)), cause, cause) FROM mol, LATERAL (VALUES
  (replace(pyrrole, E'C   0  0\n  1', E'N   0  0\n  1'), true, 'which nitrogen.*hydrogens => false'),
  ('CCO', false, 'no counts line'),
  (left(ethanol, 150), false, 'cut short'),
  (ethanol || E'$$$$\n' || ethanol, false, 'more than one.*graphs_from_sdf'),
  (replace(ethanol, 'M  END', E'M  ALS   3  2 F O   S   \nM  END'), false, 'atom 3 is a list'),
  (replace(ethanol, '  2  3  1', '  2  9  1'), false, 'invalid molblock'),
  (replace(ethanol, '  2  3  1', '  2  3  3'), false, 'valence')) AS refusals (text, hydrogens, cause);

-- Whole files

SELECT results_eq(
  format('SELECT line, name, properties, graph, left(error, 21) FROM graphs_from_sdf(%L)',
         E'\n\nÉthanol 96 %' || ethanol || E'>  <IC50> (1)\n> 10\n\n> <note>\ntwo\nlines\n\n$$$$\n'
         || E'broken\n\n$$$$\n\n$$$$\n' || ethanol || ethanol || E'$$$$\n' || ethanol),
  $$VALUES (1, 'Éthanol 96 %', '{"IC50": "> 10", "note": "two\nlines"}'::jsonb, 'CCO'::graph, NULL),
           (21, 'broken', '{}', NULL, 'molblock has no count'),
           (26, NULL, '{}', NULL, 'record has two molblo'),
           (47, NULL, '{}', 'CCO', NULL)$$,
  'bad records do not stop an SD file') FROM mol;

SELECT is(properties, items::jsonb, how) FROM mol, LATERAL (VALUES
  (E'> <a>\n>10000 <b>nM</b>\n\n> <b>\n2\n\n', '{"a": ">10000 <b>nM</b>", "b": "2"}', 'a value that starts with >'),
  (E'> <a>\n> <LOQ>\n\n', '{"a": "> <LOQ>"}', 'a value that looks like a name'),
  (E'> <a>\n1\n>5 <uM>\n2\n\n', '{"a": "1\n>5 <uM>\n2"}', 'such a line inside a value'),
  (E'> <a>\n\n> 10\n\n\n> <b>\n\n>1 <i>M</i>\n', '{"a": "> 10", "b": ">1 <i>M</i>"}', 'such values after blank lines'),
  (E'> <a>\n> <b>\n1\n> 7 <c> (x)\n2\n', '{"a": "", "b": "1", "c": "2"}', 'items without blank lines'),
  (E'> DT12\n1\n\n', '{"DT12": "1"}', 'an item known by its number')) AS files (text, items, how),
  graphs_from_sdf(ethanol || text || '$$$$');
SELECT is(name, 'Z1', 'a record without a title is named after its id')
FROM mol, graphs_from_sdf(ethanol || E'> <Target Name>\nEGFR\n\n> <idnumber>\nZ1\n\n');

SELECT results_eq(format('SELECT name, graph FROM graphs_from_smi(%L)', text),
                  $$VALUES ('éthyl alcohol', 'CCO'::graph), ('N', 'CN')$$, 'a .smi file ' || how) FROM (VALUES
  (E'CCO éthyl alcohol\nCN N', 'as written'),
  (U&'\FEFF' || E'\r\n# comment\r\n  CCO\téthyl alcohol \r\n \r\nCN\t\tN\r\n', 'from Windows'),
  (E'SMILES Name\nCCO éthyl alcohol\nSMILES Name\nCN N\n', 'with a repeated header'),
  (E'id name canonical_smiles mw\n1 éthyl alcohol CCO 46\n2 N CN 31', 'with the SMILES in another column'),
  (E'Name\tSMILES\n"éthyl alcohol"\t"CCO"\n\t\nN\tCN\t', 'from a spreadsheet'),
  (E'CCO |$a b;;$| éthyl alcohol\nCN |r| N', 'with CXSMILES')) AS variants (text, how);
SELECT results_eq($$SELECT line, name, properties, error FROM graphs_from_smi(E'smiles\tpKa\nC1\t3\n\t4\nC\t5\t6')$$,
  $$VALUES (2, '3', '{"smiles": "C1", "pKa": "3"}'::jsonb, 'invalid SMILES "C1": unclosed ring'),
           (3, '4', '{"pKa": "4"}', 'line has no SMILES'),
           (4, '5', '{"smiles": "C", "pKa": "5", "column3": "6"}', 'line has 3 fields, but the header has 2')$$,
  'bad lines keep their fields');
SELECT is(coalesce(error, (properties - 'smiles')::text), outcome, how) FROM (VALUES
  (E'smiles\tname\tic50\tlogp\nCCO\tx\t\t1.2\tnote', 'line has 5 fields, but the header has 4', 'a field too many, and an empty one'),
  (E'smiles\tname\tic50\tlogp\nCCO\tx\t\t1.2', '{"logp": "1.2"}', 'an empty field keeps its place'),
  (E'smiles name ic50 logp\nCCO x  1.2', '{"logp": "1.2"}', 'also between single spaces'),
  (E'smiles  name  ic50  logp\nCCO     x           1.2', '{"logp": "1.2"}', 'and under titles that are lined up'),
  (E'smiles name ic50 logp\nCCO x 1.2', '{"ic50": "1.2"}', 'a short row lacks the last fields'),
  (E'smiles\t\tname\t\tic50\nCCO\tx\t\t\t\t7', '{"ic50": "7"}', 'tabs that line up a header and its rows'),
  (E'smiles\t\tname\t\tic50\nCCO\t7', 'line has 2 fields, but the header has 5', 'such a row cannot be short'),
  (E'C\ta\t7\nCCO\t\t8', '{"column3": "8"}', 'an empty name without a header')) AS rows (text, outcome, how),
  graphs_from_smi(text) WHERE line = 2;

SELECT is(coalesce(name, 'no name'), chosen, header) FROM (VALUES
  ('Molecule ChEMBL ID,Smiles,Target Name', 'Molecule ChEMBL ID'),
  ('Target ChEMBL ID,Molecule Name,Molecule ChEMBL ID,Smiles', 'Molecule ChEMBL ID'),
  ('Name,ChEMBL ID,Smiles', 'ChEMBL ID'),
  ('parent_molecule_chembl_id,molecule_chembl_id,canonical_smiles,target_pref_name', 'molecule_chembl_id'),
  ('cmpdname,mw,isosmiles', 'cmpdname'),
  ('AID,SID,CID,SMILES', 'CID'),
  ('smiles,idnumber,Type', 'idnumber'),
  ('smiles,zinc_id,tranche_name', 'zinc_id'),
  ('Assay ID,CompoundID,smiles', 'CompoundID'),
  ('Plate ID,Catalog No.,smiles', 'Catalog No.'),
  ('id,name,smiles', 'name'),
  ('Lab ID,smiles,pIC50', 'Lab ID'),
  ('smiles,Target Name', 'no name'),
  ('targetId,smiles,acid', 'no name')) AS headers (header, chosen),
  graphs_from_smi(replace(header || E'\n' || regexp_replace(header, '\w*smiles', 'C', 'i'), ',', E'\t'));
SELECT results_eq($$SELECT name FROM graphs_from_smi(E'id\tname\tsmiles\n1\t\tC\n2\twater\tO')$$, '{1,water}'::text[],
                  'an id stands in for a missing name');
SELECT matches(hint_of($$graphs_from_smi(E'smiles zinc_id drugbank_id\nC 1 2')$$), '"zinc_id" or "drugbank_id".*name_column');
SELECT matches(hint_of($$graphs_from_smi(E'smiles vendor_name mw\nC a 2')$$), '"vendor_name".*name_column');
SELECT is(name, NULL, 'no names on request') FROM graphs_from_smi(E'smiles vendor_name mw\nC a 2', name_column => '-');
SELECT is(graph, 'CCO', 'a first name may mention SMILES') FROM graphs_from_smi('CCO smiles_1');
SELECT is(graph, 'CN', 'options apply') FROM graphs_from_smi(E'a mol\nx CN.Cl', largest_fragment => true, smiles_column => 'Mol');
SELECT matches(hint_of($$graphs_from_smi(E'smiles,name\nC,x')$$), 'CSV.*pg_ged_load');
SELECT matches(hint_of($$graphs_from_smi(E'old_smiles new_smiles\nC N')$$), 'several.*smiles_column');

SELECT results_eq(
  $$SELECT line, name, properties, graph_strip(graph), left(error, 43) FROM graphs_from_gspan(
      E't # first one * 3\r\nv 1 C\r\n\r\nv 7 O\r\ne 7 1 1\r\ne 1 7 1\r\nt # 2\nv 0 C\ne 0 4 1\nt # 3\nv 0\nt # -1\n')$$,
  $$VALUES (1, 'first one', '{"support": "3"}'::jsonb, 'CO'::graph, NULL),
           (7, '2', '{}', NULL, 'line 9: the edge from 0 to 4 refers to node'),
           (10, '3', '{}', '{"nodes": [""]}', NULL)$$, 'a gSpan file');

-- Graphs with attributes

CREATE FUNCTION graphml(body text, mode text DEFAULT 'undirected') RETURNS text LANGUAGE sql RETURN format(
  '<graphml><key id="n" for="node" attr.name="label"><default>C</default></key>'
  '<key id="e" for="edge" attr.name="label" attr.type="double"/><key id="y" for="node" yfiles.type="nodegraphics"/>'
  '<graph edgedefault="%s">%s</graph></graphml>', mode, body);
CREATE TABLE xml AS SELECT
  '<edge source="a" target="b"><data key="e">1.0</data></edge><node id="a"/><node id="b"><data key="n"> O </data></node>' AS co,
  '<gxl><graph edgemode="undirected"><node id="a"><attr name="s"><string>C  </string></attr></node>'
  '<node id="b"><attr name="s"><string><![CDATA[O]]></string></attr></node>'
  '<edge from="a" to="b"><attr name="v"><int>1</int></attr></edge></graph></gxl>' AS gxl;

SELECT is(graph_strip(g), 'CO', how) FROM xml, LATERAL (VALUES
  (graph_from_graphml(graphml(co)), 'GraphML with a default, a number, and an edge before its nodes'),
  (graph_from_graphml(U&'\FEFF' || '<?xml version="1.0" encoding="UTF-16"?>' || graphml(co)), 'text is already decoded'),
  (graph_from_graphml(graphml(co || repeat(' ', 300000))), 'a document large enough for a child process'),
  (graph_from_graphml(graphml(co || '<edge source="a" target="a"/>', 'directed'), undirected => true, drop_loops => true),
   'directions and loops dropped on request'),
  (graph_from_graphml(graphml(replace(co, '<data key="n"> O </data>', '<data key="y"><y:S><y:NodeLabel>O</y:NodeLabel></y:S></data>'))),
   'yEd''s labels'),
  (graph_from_gxl(gxl, node_label => 's', edge_label => 'v'), 'GXL'),
  (graph_from_json('{"nodes": [{"id": [0, 1], "label": "C"}, {"id": "1", "label": "O"}],
                     "links": [{"source": "1", "target": [0, 1.0], "label": 1.0, "key": 0}]}'), 'any node ids'),
  (graph_from_json('{"nodes": [{"s": "C"}, {"s": "O"}], "edges": [{"source": 0, "target": 1, "v": "1"}]}', 's', 'v'),
   'nodes known by their places'),
  (graph_from_json(graph_to_json('CO')), 'graph_to_json''s output'),
  (graph_from_gspan(E'v 0 C\nv 1 O\ne 0 1 1'), 'gSpan without a title'),
  (graph_from_arrays('{C,O}', ARRAY[0], ARRAY[1], '{1}'), 'arrays'),
  (graph_from_arrays('{C,O}', '{70,9}', '{9,9}', '{1,2}', node_ids => '{70,9}', drop_loops => true), 'arrays with ids')
) AS readings (g, how);
CREATE FUNCTION gxl_node(value text) RETURNS text LANGUAGE sql RETURN
  format('<gxl><graph edgemode="undirected"><node id="a"><attr name="label">%s</attr></node></graph></gxl>', value);
SELECT is(label, meant, value) FROM (VALUES
  ('<float>+1.0</float>', '1'),
  ('<int>+007</int>', '7'),
  ('<Integer>-0</Integer>', '0'),
  ('<int>-123456789012345678901234567890</int>', '-123456789012345678901234567890'),
  ('<string>+1.0</string>', '+1.0'),
  ('<type xlink:href="s#T"/><attr name="unit"><string>m</string></attr><string>C</string>', 'C'),
  ('<locator xlink:href="urn:a"/>', 'urn:a'),
  ('<string><!-- &#0; --><![CDATA[&#0;]]>&#x41;</string>', '&#0;A')) AS spellings (value, meant),
  graph_nodes(graph_from_gxl(gxl_node(value)));
SELECT is(graph_from_arrays('{C}', NULL, NULL, NULL), 'C', 'array_agg of no edges');
SELECT is(graph_strip(graph_from_gxl(gxl, '', '')), '{"nodes": ["", ""], "edges": [[0, 1]]}', 'unlabelled on purpose') FROM xml;
SELECT is(graph_strip(graph_from_gxl(gxl, 'id', '')), '{"nodes": ["a", "b"], "edges": [[0, 1]]}', 'ids as labels') FROM xml;

SELECT matches(hint_of(query), cause, cause) FROM xml, LATERAL (VALUES
  (format('graph_from_gxl(%L)', gxl), 'node a has no attribute "label", only "s" / .*node_label => '''''),
  (format('graph_from_gxl(%L, ''s'', ''w'')', gxl), 'from a to b has no attribute "w", only "v" / .*edge_label'),
  (format('graph_from_graphml(%L)', gxl), 'root element is <gxl>.*graph_from_gxl'),
  (format('graph_from_graphml(%L)', graphml(co || '<edge source="b" target="a" directed="true"/>')), 'both.*undirected => true'),
  (format('graph_from_graphml(%L)', graphml(co || '<edge source="b" target="z"/>')), 'node z, which is not declared'),
  (format('graph_from_graphml(%L)', graphml(co || '<node id="a"/>')), 'two nodes have the id a'),
  (format('graph_from_graphml(%L)', graphml('<node id="a"><graph/></node>')), 'nested'),
  (format('graph_from_graphml(%L)', graphml('<hyperedge/>')), 'hyperedge'),
  (format('graph_from_graphml(%L)', graphml('</graph><graph>')), '2 graphs'),
  (format('graph_from_graphml(%L)', graphml(E'\n\n<node></edge>')), 'invalid XML at line 3'),
  (format('graph_from_graphml(%L)', graphml('<node id="a"><data key="n">&#xD800;</data></node>')), 'not UTF-8'),
  (format('graph_from_graphml(%L)', graphml('<node id="a"><data key="n">C<sub>2</sub></data></node>')), 'holds the element <sub>'),
  (format('graph_from_graphml(%L)', graphml('<node id="a"><data key="n">C&#0;l</data></node>')), '"&#0;" is no character'),
  (format('graph_from_graphml(%L)', graphml('<node id="&#x100000041;"/>')), '0041;" is no character'),
  (format('graph_from_graphml(%L)', graphml('<locator xlink:href="b.xml"/>')), 'only a <locator>'),
  (format('graph_from_gxl(%L)', gxl_node('<seq/>')), 'several values'),
  ($$graph_from_json('{"directed": "no", "nodes": [], "links": []}')$$, 'true or false for "directed"'),
  ($$graph_from_json('{"nodes": [{"id": 1}], "links": [{"source": 1, "target": "1"}]}')$$, 'node "1", which is not'),
  ($$graph_from_json('{"nodes": [{"id": 1, "label": [2]}], "links": []}')$$, 'several values'),
  ($$graph_from_json('{"nodes": ["C"], "edges": []}')$$, 'not an object.*cast to graph'),
  ($$graph_from_json('{"nodes": [], "adjacency": []}')$$, 'no array "links" or "edges"'),
  ($$graph_from_json('7')$$, 'no array "nodes"'),
  ($$graph_from_gspan(E't # 1\nt # 2')$$, 'second graph.*graphs_from_gspan'),
  ($$graph_from_gspan('v 0 C 4')$$, 'line 1: .*one word'),
  ($$graph_from_arrays('{C,O}', '{1}', '{2}')$$, 'node 2.*numbered from 0.*node_ids'),
  ($$graph_from_arrays('{C,O}', '{0}', '{}')$$, 'targets has 0 elements, but sources has 1'),
  ($$graph_from_arrays('{C,NULL}', '{}', '{}')$$, 'node_labels has a NULL')) AS refusals (query, cause);

SELECT * FROM finish();
ROLLBACK;
