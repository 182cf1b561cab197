-- All pairs of the table `catalogue` within an MCES distance of 10.
SELECT ged_join('SELECT name, g FROM catalogue', target => 'related', max_distance => 10, costs => ged_costs('mces')) AS job \gset
CALL ged_wait(:job);

SELECT left_id, right_id, distance, count(*) OVER () AS pairs_in_all FROM related ORDER BY distance, left_id, right_id LIMIT 5;
