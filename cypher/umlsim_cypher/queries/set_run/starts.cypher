// The sets that the run's edges start from, and how many each has: $size of them, after the first $first.
MATCH (s:UmlsimSet {key: $key}) WHERE s.id IS NOT NULL
WITH s ORDER BY s.key, s.id SKIP $first LIMIT $size
WITH s.id AS id, COUNT { (s)-[:SIMILAR_TO {run: $name}]->() } AS edges
RETURN collect(CASE WHEN edges > 0 THEN id END) AS ids, collect(CASE WHEN edges > 0 THEN edges END) AS edges,
       CASE WHEN count(*) = $size THEN $first + $size END AS next
