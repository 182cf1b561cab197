-- Trains the shipped costs 'bioactivity' on ChEMBL's actives of 40 targets, from the benchmark data. From the project's folder:
--   zcat ../shared/data/molecules/targets_train.tsv.gz | ./run psql -f scripts/train-bioactivity.sql
\set ON_ERROR_STOP on

CREATE TEMP TABLE actives (target text, g graph);
\copy actives FROM pstdin WITH (FORMAT csv, DELIMITER E'\t', HEADER)

SELECT ged_train_similarity('actives', 'SELECT g, target FROM actives') AS job \gset
CALL ged_wait(:job);
SELECT parameters, metrics FROM ged_models WHERE name = 'actives' \gx

SELECT lo_from_bytea(0, ged_export_model('actives')) AS file \gset
\lo_export :file sql/models/bioactivity.safetensors
