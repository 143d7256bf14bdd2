// Many pairs by res and lin, in the order given. Null means undefined.
// Parameters: taxonomy, ic, and pairs, such as [['HP:0001250', 'HP:0001251']].
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (i:InformationContent:UmlsimEntry {taxonomy: t.name, name: $ic})
WITH t.load AS load, coalesce(t.storedAs, t.name) AS stored, t.name + '.ic.' + coalesce(i.storedAs, i.name) AS ic
// The roots of GO's three aspects carry no information.
WITH *, stored + '.ancestors' AS listed, COLLECT {
  MATCH (s:UmlsimConcept {load: load}) WHERE s.id IN ['GO:0003674', 'GO:0005575', 'GO:0008150']
  AND s[stored + '.depth'] = 2 RETURN s
} AS aspects
UNWIND range(0, size($pairs) - 1) AS row
OPTIONAL MATCH (a:UmlsimConcept {load: load, id: $pairs[row][0]})
OPTIONAL MATCH (b:UmlsimConcept {load: load, id: $pairs[row][1]})
WITH stored, ic, aspects, row, a, b,
     CASE WHEN a IN aspects THEN 0.0 ELSE a[ic] END + CASE WHEN b IN aspects THEN 0.0 ELSE b[ic] END AS both,
     coalesce(a[listed], COLLECT { MATCH (a)-[:IS_A*0.. {taxonomy: stored}]->(s) RETURN DISTINCT s.number }) AS aboveA,
     coalesce(b[listed], COLLECT { MATCH (b)-[:IS_A*0.. {taxonomy: stored}]->(s) RETURN DISTINCT s.number }) AS aboveB
// Pairs with the same common ancestors share one search for the most informative.
WITH stored, ic, aspects, [number IN aboveA WHERE number IN aboveB] AS common, collect([row, both, a = b, a]) AS group
WITH *, group[0][3] AS first
CALL (first, stored, ic, aspects, common) {
  MATCH (first)-[:IS_A*0.. {taxonomy: stored}]->(s)
  WITH DISTINCT s WHERE s.number IN common
  RETURN max(CASE WHEN s IN aspects THEN 0.0 ELSE s[ic] END) AS res
}
UNWIND group AS one
WITH one[0] AS row, one[1] AS both, one[2] AS same, res ORDER BY row
RETURN $pairs[row][0] AS a, $pairs[row][1] AS b, res,
       CASE WHEN res IS NULL THEN null WHEN same THEN 1.0 WHEN both = 0 THEN 0.0 ELSE 2 * res / both END AS lin
