// A pair's score by Wang's measure in an ontology, with what each shared ancestor adds to it.
// An is-a link weighs 0.8, and a part-of link 0.6. Parameters: taxonomy, a, b.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (a:UmlsimConcept {load: t.load, id: $a})
MATCH (b:UmlsimConcept {load: t.load, id: $b})
WITH *, coalesce(t.storedAs, t.name) AS stored, ['GO:0003674', 'GO:0005575', 'GO:0008150'] AS aspects
WHERE a[stored + '.depth'] IS NOT NULL AND b[stored + '.depth'] IS NOT NULL
UNWIND [a, b] AS c
CALL (c, stored, aspects) {
  MATCH (c) ((x)-[link:RELATED_TO]->(y)
    WHERE EXISTS { (x)-[:IS_A {taxonomy: stored}]->(y) }
       // No part-of link is followed out of a GO aspect.
       OR link.rela = 'part_of' AND y[stored + '.depth'] IS NOT NULL AND NOT EXISTS {
         MATCH (x)-[:IS_A*0.. {taxonomy: stored}]->(top) WHERE top.id IN aspects AND top[stored + '.depth'] <= 2
         AND NOT EXISTS { (y)-[:IS_A*0.. {taxonomy: stored}]->(top) }
       })* (s)
  RETURN s, max(reduce(v = 1.0, r IN link | v * CASE r.rel WHEN 'CHD' THEN 0.8 ELSE 0.6 END)) AS value
}
WITH s, sum(value) AS value, count(*) = 2 AS common ORDER BY value DESC, s.id
WITH sum(value) AS total, collect(CASE WHEN common THEN {name: s.name, value: value} END) AS shared
WHERE total > 0
RETURN reduce(sum = 0.0, one IN shared | sum + one.value) / total AS score,
       [one IN shared | {ancestor: one.name, contribution: one.value / total}] AS shared
