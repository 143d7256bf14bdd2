// The start concepts of the taxonomy's edges, with their out-degrees, for $size concept numbers from $first.
// Later concepts are grouped under a null id, and their lowest number starts the next page.
MATCH (a)-[r:IS_A {taxonomy: $name}]->() USING SCAN r:IS_A
WHERE a:UmlsimConcept AND a.load = $load AND a.number >= $first
WITH CASE WHEN a.number < $first + $size THEN a.id END AS id, count(*) AS edges, min(a.number) AS number
ORDER BY number
RETURN collect(id) AS ids, collect(CASE WHEN id IS NOT NULL THEN edges END) AS edges,
       min(CASE WHEN id IS NULL THEN number END) AS next
