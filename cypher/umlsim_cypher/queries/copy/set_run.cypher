UNWIND $ids AS id
MATCH (a:UmlsimSet {key: $key, id: id})
MATCH (a)-[r:SIMILAR_TO {run: $name}]->(b:UmlsimSet) WHERE elementId(r) > $after
WITH a, r, b ORDER BY elementId(r) LIMIT $limit
CREATE (a)-[copy:SIMILAR_TO]->(b)
SET copy = r {.*, run: $to}
RETURN CASE WHEN count(*) = $limit THEN max(elementId(r)) END AS last
