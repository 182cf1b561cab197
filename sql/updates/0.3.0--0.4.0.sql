\echo Use "ALTER EXTENSION pg_ged UPDATE" to load this file. \quit
