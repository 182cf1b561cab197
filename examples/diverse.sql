-- Picks a diverse subset of the table `catalogue` by sphere exclusion: in a shuffled order, a compound is kept unless one
-- that was kept is near it. Always taking the farthest compound instead would pick only the oddest.
CREATE TABLE diverse (name text, g graph);
CREATE INDEX ON diverse USING ged (g);

DO $$
DECLARE
  next record;
  costs jsonb := ged_costs('bioactivity');
BEGIN
  FOR next IN SELECT name, g FROM catalogue ORDER BY md5(name) LOOP
    INSERT INTO diverse SELECT next.name, next.g
    WHERE NOT EXISTS (SELECT FROM diverse WHERE g <-> ged_query(next.g, costs, relative => true) <= 0.5);
  END LOOP;
END $$;

SELECT name FROM diverse ORDER BY name;
