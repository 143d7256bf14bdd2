// A shortest path from a up to a common ancestor and down to b. Parameters: taxonomy, a, b.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (a:UmlsimConcept {load: t.load, id: $a}), (b:UmlsimConcept {load: t.load, id: $b})
WHERE a[$taxonomy + '.depth'] IS NOT NULL AND b[$taxonomy + '.depth'] IS NOT NULL
UNWIND [a, b] AS c
CALL (c) {
  MATCH p = (c)-[:IS_A*0.. {taxonomy: $taxonomy}]->(s)
  RETURN s, min(length(p)) AS up
}
WITH a, b, s, count(*) AS sides, sum(up) AS via
WHERE sides = 2
ORDER BY via, s[$taxonomy + '.depth'] DESC, s.id LIMIT 1
MATCH up = shortestPath((a)-[:IS_A*0..]->(s)) WHERE all(r IN relationships(up) WHERE r.taxonomy = $taxonomy)
MATCH down = shortestPath((b)-[:IS_A*0..]->(s)) WHERE all(r IN relationships(down) WHERE r.taxonomy = $taxonomy)
WITH nodes(up) + tail(reverse(nodes(down))) AS path
UNWIND range(0, size(path) - 1) AS steps
WITH path[steps] AS c, steps
RETURN c.id AS id, c.name AS name, c[$taxonomy + '.depth'] AS depth, steps
