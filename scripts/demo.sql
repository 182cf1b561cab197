-- The ten NCI compounds nearest to :drug, and the edits that turn it into the first.

CREATE TEMP TABLE nci_file (smiles text, id int);
\copy nci_file FROM '/usr/share/RDKit/Data/NCI/first_5K.smi' WITH (FORMAT csv, DELIMITER E'\t')

CREATE TABLE compounds AS SELECT id, smiles, try_graph(smiles) AS g FROM nci_file;
CREATE INDEX ON compounds USING ged (g);
ANALYZE compounds;

SELECT count(g) AS loaded, count(*) - count(g) AS refused, ged_simd() AS simd FROM compounds \gset
\echo
\echo Loaded :loaded compounds. RDKit refused :refused more. Instruction set: :simd
\echo

PREPARE nearest (graph) AS
  SELECT * FROM (
    SELECT id, smiles, g <-> $1 AS edits FROM compounds ORDER BY edits FETCH FIRST 10 ROWS WITH TIES
  ) AS tied ORDER BY edits, id LIMIT 10;

\pset footer off
\echo The ten nearest to :drug
\timing on
EXECUTE nearest (:'drug');
\timing off

\echo
EXPLAIN (COSTS OFF) EXECUTE nearest (:'drug') \g (tuples_only) | grep -o 'Index Scan.*'

CREATE TEMP TABLE top_ten AS EXECUTE nearest (:'drug');
SELECT smiles AS first FROM top_ten ORDER BY edits, id LIMIT 1 \gset
\echo
\echo The edits from :drug to :first
SELECT * FROM ged_path(:'drug', :'first');
