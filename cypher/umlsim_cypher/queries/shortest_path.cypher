// A shortest path from a up to a common ancestor and down to b. Parameters: taxonomy, a, b.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
WITH t, coalesce(t.storedAs, t.name) AS stored
MATCH (a:UmlsimConcept {load: t.load, id: $a})
MATCH (b:UmlsimConcept {load: t.load, id: $b})
WHERE a[stored + '.depth'] IS NOT NULL AND b[stored + '.depth'] IS NOT NULL
UNWIND [a, b] AS c
CALL (c, stored) {
  MATCH p = (c)-[:IS_A*0.. {taxonomy: stored}]->(s)
  RETURN s, min(length(p)) AS up
}
WITH stored, a, b, s, count(*) AS sides, sum(up) AS via
WHERE sides = 2
ORDER BY via, s[stored + '.depth'] DESC, s.id LIMIT 1
MATCH up = shortestPath((a)-[:IS_A*0..]->(s)) WHERE all(r IN relationships(up) WHERE r.taxonomy = stored)
MATCH down = shortestPath((b)-[:IS_A*0..]->(s)) WHERE all(r IN relationships(down) WHERE r.taxonomy = stored)
WITH stored, nodes(up) + tail(reverse(nodes(down))) AS path
UNWIND range(0, size(path) - 1) AS steps
WITH stored, path[steps] AS c, steps
RETURN c.id AS id, c.name AS name, c[stored + '.depth'] AS depth, steps
