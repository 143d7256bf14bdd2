// Every least common subsumer: the common ancestors that have no other below them.
// The first is the one that depth measures use. Parameters: taxonomy, a, b.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (a:UmlsimConcept {load: t.load, id: $a}), (b:UmlsimConcept {load: t.load, id: $b})
WHERE a[$taxonomy + '.depth'] IS NOT NULL AND b[$taxonomy + '.depth'] IS NOT NULL
UNWIND [a, b] AS c
CALL (c) {
  MATCH p = (c)-[:IS_A*0.. {taxonomy: $taxonomy}]->(s)
  RETURN s, min(length(p)) AS up
}
WITH s, count(*) AS sides, sum(up) AS steps
WHERE sides = 2
WITH collect({s: s, steps: steps}) AS common,
     collect([(s)-[:IS_A {taxonomy: $taxonomy}]->(parent) | parent]) AS parents
UNWIND common AS one
WITH one.s AS s, one.steps AS steps WHERE none(some IN parents WHERE one.s IN some)
RETURN s.id AS id, s.name AS name, s[$taxonomy + '.depth'] AS depth, steps
ORDER BY depth DESC, steps, s[$taxonomy + '.mindepth'] DESC, id
