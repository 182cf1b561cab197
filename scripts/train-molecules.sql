-- Trains the shipped model 'molecules' on the NCI compounds of the rdkit-data package. From the project's folder:
--   ./run psql -f scripts/train-molecules.sql
\set ON_ERROR_STOP on

CREATE TEMP TABLE nci (smiles text, id int);
\copy nci FROM '/usr/share/RDKit/Data/NCI/first_5K.smi' WITH (FORMAT csv, DELIMITER E'\t')

SELECT ged_train('nci', 'SELECT id, try_graph(smiles) FROM nci', device => 'cpu') AS job \gset
CALL ged_wait(:job);
SELECT parameters, metrics FROM ged_models WHERE name = 'nci' \gx

SELECT lo_from_bytea(0, ged_export_model('nci')) AS file \gset
\lo_export :file sql/models/molecules.safetensors
