// A picture of the k best shortest paths between two concepts, through the release's relations in either direction.
// `relations` lists the `rel` or `rela` values to follow, and an empty list follows all. No path passes a hub, a concept with
// over `max_degree` relations, and paths through concepts with few relations come first.
// Parameters: taxonomy, a, b, relations, max_degree, k.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (a:UmlsimConcept {load: t.load, id: $a})
MATCH (b:UmlsimConcept {load: t.load, id: $b})
MATCH p = allShortestPaths((a)-[:RELATED_TO*0..40]-(b))
WHERE all(r IN relationships(p) WHERE r.source IS NOT NULL AND r.suppressed IS NULL
          AND ($relations = [] OR r.rel IN $relations OR r.rela IN $relations))
  AND all(c IN nodes(p) WHERE c = a OR c = b OR (c:UmlsimConcept AND COUNT { (c)-[:RELATED_TO]-() } <= $max_degree))
WITH p LIMIT 10000
// Paths that differ only in their relations become one.
WITH nodes(p) AS route, collect(p) AS paths
WITH route, COLLECT { UNWIND paths AS path UNWIND relationships(path) AS edge RETURN DISTINCT edge } AS edges
WITH route, edges, reduce(sum = 0.0, c IN route[1..-1] | sum + log(COUNT { (c)-[:RELATED_TO]-() })) AS crowding
RETURN route, edges ORDER BY crowding, [c IN route | c.id] LIMIT toInteger($k)
