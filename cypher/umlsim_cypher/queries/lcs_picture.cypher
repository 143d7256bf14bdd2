// A picture of a pair: a shortest path from each concept up to every least common subsumer.
// Parameters: taxonomy, a, b.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (a:UmlsimConcept {load: t.load, id: $a}), (b:UmlsimConcept {load: t.load, id: $b})
WHERE a[t.name + '.depth'] IS NOT NULL AND b[t.name + '.depth'] IS NOT NULL
UNWIND [a, b] AS c
MATCH p = ANY SHORTEST (c)-[:IS_A {taxonomy: $taxonomy}]->*(s)
WITH s, collect(p) AS paths WHERE size(paths) = 2
WITH collect({s: s, paths: paths}) AS common,
     collect([(s)-[:IS_A {taxonomy: $taxonomy}]->(parent) | parent]) AS parents
UNWIND [one IN common WHERE none(some IN parents WHERE one.s IN some)] AS least
RETURN least.s AS lcs, least.paths[0] AS fromA, least.paths[1] AS fromB
