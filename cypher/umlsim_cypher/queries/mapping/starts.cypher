// The concepts that the run's edges start from, and how many each has: those of $size numbers from $first.
// The concepts beyond them make one group with no id, whose least number is where to go on.
MATCH (a)-[r:MAPS_TO {run: $name}]->() USING SCAN r:MAPS_TO
WHERE a:UmlsimConcept AND a.load = $load AND a.number >= $first
WITH CASE WHEN a.number < $first + $size THEN a.id END AS id, count(*) AS edges, min(a.number) AS number
ORDER BY number
RETURN collect(id) AS ids, collect(CASE WHEN id IS NOT NULL THEN edges END) AS edges,
       min(CASE WHEN id IS NULL THEN number END) AS next
