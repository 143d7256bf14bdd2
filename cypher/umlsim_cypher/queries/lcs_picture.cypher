// A picture of a pair: a shortest path from each concept up to every least common subsumer.
// Parameters: taxonomy, a, b.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
WITH t, coalesce(t.storedAs, t.name) AS stored
UNWIND [$a, $b] AS id
MATCH (c:UmlsimConcept {load: t.load, id: id}) WHERE c[stored + '.depth'] IS NOT NULL
MATCH p = ANY SHORTEST (c)-[:IS_A {taxonomy: stored}]->*(s)
WITH stored, s, collect(p) AS paths WHERE size(paths) = 2
WITH collect({s: s, up: paths[0], down: paths[1]}) AS common,
     collect([(s)-[:IS_A {taxonomy: stored}]->(parent) | parent]) AS parents
UNWIND [one IN common WHERE none(some IN parents WHERE one.s IN some)] AS least
RETURN nodes(least.up) + tail(reverse(nodes(least.down))) AS route,
       relationships(least.up) + relationships(least.down) AS edges, least.s AS lcs
