-- Finds aspirin's analogues in the table catalogue; docs/examples.md loads it.
\set ON_ERROR_STOP on
\set aspirin 'CC(=O)Oc1ccccc1C(=O)O'

CREATE INDEX IF NOT EXISTS catalogue_g ON catalogue USING ged (g);

-- One structure under several names, however its SMILES was written.
SELECT string_agg(name, ' = ' ORDER BY line) AS duplicates
FROM catalogue GROUP BY graph_hash(g) HAVING count(*) > 1;

-- The five nearest.
SELECT * FROM (
  SELECT name, properties ->> 'Catalogue no.' AS number, g <-> :'aspirin' AS edits
  FROM catalogue ORDER BY edits FETCH FIRST 5 ROWS WITH TIES
) AS nearest ORDER BY edits, number;
