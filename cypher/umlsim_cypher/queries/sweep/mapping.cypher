UNWIND $ids AS id
MATCH (a:UmlsimConcept {load: $load, id: id}) USING INDEX SEEK a:UmlsimConcept(load, id)
MATCH (a)-[r:MAPS_TO {run: $name}]->(b:UmlsimConcept)
WITH r LIMIT $limit
WITH collect(r) AS edges
FOREACH (r IN edges | DELETE r)
RETURN CASE WHEN size(edges) = $limit THEN $after END AS last
