-- Clusters the table `catalogue` as Butina does: the compound with the most neighbours takes those that are still free.
-- Every member is near its centre, so clusters cannot chain; and a relative distance does not lump small molecules together.
CREATE TEMP TABLE neighbours AS
  SELECT a.name AS centre, b.name AS member FROM catalogue a JOIN catalogue b ON ged_relative(a.g, b.g) <= 0.125;
CREATE INDEX ON neighbours (centre);
CREATE TABLE clusters (member text PRIMARY KEY, centre text);

DO $$
DECLARE
  next text;
BEGIN
  FOR next IN SELECT centre FROM neighbours GROUP BY centre ORDER BY count(*) DESC, centre LOOP
    CONTINUE WHEN EXISTS (SELECT FROM clusters WHERE member = next);
    INSERT INTO clusters SELECT member, centre FROM neighbours WHERE centre = next ON CONFLICT DO NOTHING;
  END LOOP;
END $$;

SELECT centre, count(*) AS members FROM clusters GROUP BY centre ORDER BY members DESC, centre LIMIT 3;
