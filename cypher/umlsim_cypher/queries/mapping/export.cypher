UNWIND $ids AS id
MATCH (a:UmlsimConcept {load: $load, id: id}) USING INDEX SEEK a:UmlsimConcept(load, id)
MATCH (a)-[r:MAPS_TO {run: $name}]->(b:UmlsimConcept) WHERE elementId(r) > $after
WITH a, r, b ORDER BY elementId(r) LIMIT $limit
RETURN collect([a.id, a.name, b.id, b.name, r.predicate, r.confidence, null, null]) AS edges,
       CASE WHEN count(*) = $limit THEN max(elementId(r)) END AS last
