UNWIND $ids AS id
MATCH (a:UmlsimConcept {load: $load, id: id}) USING INDEX SEEK a:UmlsimConcept(load, id)
MATCH (a)-[r:SIMILAR_TO {run: $run}]->(b:UmlsimConcept)
WITH a, r, b ORDER BY a.id, r.rank, b.id, r.measure
RETURN collect([a.id, a.name, b.id, b.name, r.measure, r.score, r.rank, r.lcs]) AS edges
