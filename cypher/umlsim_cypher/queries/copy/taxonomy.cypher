UNWIND $ids AS id
MATCH (a:UmlsimConcept {load: $load, id: id}) USING INDEX SEEK a:UmlsimConcept(load, id)
MATCH (a)-[r:IS_A {taxonomy: $name}]->(b:UmlsimConcept) WHERE elementId(r) > $after
WITH a, r, b ORDER BY elementId(r) LIMIT $limit
CREATE (a)-[copy:IS_A]->(b)
SET copy = r {.*, taxonomy: $to}
RETURN CASE WHEN count(*) = $limit THEN max(elementId(r)) END AS last
