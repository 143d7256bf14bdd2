MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id > $after
WITH c ORDER BY c.load, c.id LIMIT 20000
CALL (c) {
  OPTIONAL MATCH (c)-[r:SIMILAR_TO {run: $run}]->(b:UmlsimConcept)
  RETURN r, b ORDER BY r.rank, b.id, r.measure
}
RETURN max(c.id) AS last,
       collect(CASE WHEN r IS NOT NULL THEN [c.id, c.name, b.id, b.name, r.measure, r.score, r.rank, r.lcs] END) AS edges
