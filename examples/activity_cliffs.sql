-- Lists the pairs in the table assay that are at most 2 edits apart, yet differ a hundredfold in potency.
\set ON_ERROR_STOP on
\if :{?activity}
\else
  \set activity pIC50
\endif

CREATE INDEX IF NOT EXISTS assay_g ON assay USING ged (g);

SELECT weak.name AS weak, strong.name AS strong, gain, ged_transform(weak.g, strong.g) AS change
FROM assay AS weak
JOIN assay AS strong ON ged_within(strong.g, weak.g, 2),
LATERAL (SELECT (strong.properties ->> :'activity')::numeric - (weak.properties ->> :'activity')::numeric) AS potency (gain)
WHERE gain >= 2
ORDER BY gain DESC, weak, strong;

-- The commonest changes, each in the direction in which it helps on average.
SELECT ged_transform(a.g, b.g) AS change, count(*) AS pairs, round(avg(gain), 2) AS mean_gain
FROM assay AS a
JOIN assay AS b ON ged_within(b.g, a.g, 2) AND a.id <> b.id,
LATERAL (SELECT (b.properties ->> :'activity')::numeric - (a.properties ->> :'activity')::numeric) AS potency (gain)
GROUP BY change HAVING avg(gain) > 0
ORDER BY pairs DESC, mean_gain DESC, ged_transform(a.g, b.g) COLLATE "C" LIMIT 5;
