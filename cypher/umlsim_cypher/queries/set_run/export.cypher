UNWIND $ids AS id
MATCH (a:UmlsimSet {key: $key, id: id})
MATCH (a)-[r:SIMILAR_TO {run: $name}]->(b:UmlsimSet) WHERE elementId(r) > $after
WITH a, r, b ORDER BY elementId(r) LIMIT $limit
RETURN collect([a.id, a.name, b.id, b.name, r.measure, r.score, r.rank, r.lcs]) AS edges,
       CASE WHEN count(*) = $limit THEN max(elementId(r)) END AS last
