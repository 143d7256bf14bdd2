// Two stored sets' scores by `lin`, for each way to combine their members' scores.
// Parameters: taxonomy, ic, collection_a, set_a, collection_b, set_b.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (i:InformationContent:UmlsimEntry {taxonomy: $taxonomy, name: $ic})
WITH coalesce(t.storedAs, t.name) AS stored, t.name + '.ic.' + coalesce(i.storedAs, i.name) AS ic,
     ['GO:0003674', 'GO:0005575', 'GO:0008150'] AS aspects
UNWIND [[0, $collection_a, $set_a], [1, $collection_b, $set_b]] AS side
MATCH (e:SetCollection:UmlsimEntry {taxonomy: $taxonomy, name: side[1]})
MATCH (:UmlsimSet {key: e.key, id: side[2]})-[:HAS_MEMBER {excluded: false}]->(c:UmlsimConcept) WHERE c[ic] IS NOT NULL
// The roots of GO's three aspects carry no information.
WITH ic, side, c, COLLECT {
  MATCH (c)-[:IS_A*0.. {taxonomy: stored}]->(s) WHERE NOT (s[stored + '.depth'] = 2 AND s.id IN aspects)
  RETURN DISTINCT s
} AS above
WITH ic, collect(CASE side[0] WHEN 0 THEN {c: c, above: above} END) AS left,
     collect(CASE side[0] WHEN 1 THEN {c: c, above: above} END) AS right
UNWIND left AS a
UNWIND right AS b
WITH a.c AS a, b.c AS b, a.c[ic] + b.c[ic] AS both,
     reduce(most = 0.0, s IN a.above | CASE WHEN s[ic] > most AND s IN b.above THEN s[ic] ELSE most END) AS res
WITH a, b, CASE WHEN a = b THEN 1.0 WHEN both = 0 THEN 0.0 ELSE 2 * res / both END AS lin
UNWIND [[0, a], [1, b]] AS member
WITH member, max(lin) AS best, avg(lin) AS mean
WITH member[0] AS side, avg(best) AS meanBest, count(*) AS size, max(best) AS best, avg(mean) AS mean
RETURN avg(meanBest) AS bma, sum(meanBest * size) / nullIf(sum(size), 0) AS pooled, max(best) AS max, avg(mean) AS average
