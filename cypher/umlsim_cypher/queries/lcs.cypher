// Every least common subsumer: the common ancestors that have no other below them.
// The first is the one that depth measures use. Parameters: taxonomy, a, b.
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
WITH stored, s, count(*) AS sides, sum(up) AS steps
WHERE sides = 2
WITH stored, collect({s: s, steps: steps}) AS common,
     collect([(s)-[:IS_A {taxonomy: stored}]->(parent) | parent]) AS parents
UNWIND common AS one
WITH stored, one.s AS s, one.steps AS steps WHERE none(some IN parents WHERE one.s IN some)
RETURN s.id AS id, s.name AS name, s[stored + '.depth'] AS depth, steps
ORDER BY depth DESC, steps, s[stored + '.mindepth'] DESC, id
