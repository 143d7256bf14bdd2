MATCH (e:UmlsimDraft {key: $key}) WITH e LIMIT 1
MATCH (e)-[r]-()
WITH r LIMIT $limit
WITH collect(r) AS edges
FOREACH (r IN edges | DELETE r)
RETURN CASE WHEN size(edges) = $limit THEN $after END AS last
