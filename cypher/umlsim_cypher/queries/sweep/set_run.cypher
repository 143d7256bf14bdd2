UNWIND $ids AS id
MATCH (a:UmlsimSet {key: $key, id: id})
MATCH (a)-[r:SIMILAR_TO {run: $name}]->(b:UmlsimSet)
WITH r LIMIT $limit
WITH collect(r) AS edges
FOREACH (r IN edges | DELETE r)
RETURN CASE WHEN size(edges) = $limit THEN $after END AS last
