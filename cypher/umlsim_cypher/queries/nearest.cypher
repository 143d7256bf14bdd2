// The exact k nearest concepts by lin, computed now. Parameters: taxonomy, id, ic, k.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (i:InformationContent:UmlsimEntry {taxonomy: t.name, name: $ic})
WITH t, coalesce(t.storedAs, t.name) AS stored, t.name + '.ic.' + coalesce(i.storedAs, i.name) AS ic
MATCH (a:UmlsimConcept {load: t.load, id: $id}) WHERE a[ic] IS NOT NULL
MATCH (a)-[:IS_A*0.. {taxonomy: stored}]->(s)
WITH DISTINCT stored, ic, a, s
// The roots of GO's three aspects carry no information.
WITH stored, ic, a, collect({s: s, info: CASE WHEN s[stored + '.depth'] = 2
     AND s.id IN ['GO:0003674', 'GO:0005575', 'GO:0008150'] THEN 0.0 ELSE s[ic] END}) AS above
// The ancestors and their children give a score that k concepts reach.
CALL (stored, ic, a, above) {
  UNWIND above AS one
  WITH one, one.s AS s
  MATCH (s)<-[:IS_A*0..1 {taxonomy: stored}]-(c) WHERE c <> a AND c[ic] + a[ic] > 0
  WITH c, max(2 * one.info / (a[ic] + c[ic])) AS score ORDER BY score DESC
  RETURN coalesce(collect(score)[toInteger($k) - 1], 0.0) AS floor
}
// IC grows downwards, so the search under an ancestor stops where no concept can reach that score.
UNWIND above AS one
WITH *, one.s AS s, CASE WHEN floor > 0 THEN 2 * one.info / floor - a[ic] + 1e-9 ELSE Infinity END AS ceiling
CALL (s, stored, ic, ceiling) {
  MATCH p = (s)<-[:IS_A*0.. {taxonomy: stored}]-(c) WHERE all(n IN nodes(p) WHERE n[ic] <= ceiling)
  RETURN DISTINCT c
}
WITH c, max(CASE WHEN one.info = 0 THEN 0.0 ELSE 2 * one.info / (a[ic] + c[ic]) END) AS lin, a WHERE c <> a
RETURN c.id AS id, c.name AS name, lin ORDER BY lin DESC, id LIMIT toInteger($k)
