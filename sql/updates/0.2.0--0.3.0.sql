\echo Use "ALTER EXTENSION pg_ged UPDATE" to load this file. \quit

-- The type

-- Molecules

-- Readers

-- Distances and the index

-- Models

-- The job queue

-- Joins and scoring

-- Privileges
