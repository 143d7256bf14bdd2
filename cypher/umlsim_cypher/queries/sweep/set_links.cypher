// Delete a page of the relationships at a collection's sets. A page may end partway through a set, so the
// next page starts with that set.
MATCH (s:UmlsimSet {key: $key}) WHERE s.id >= $after
WITH s ORDER BY s.key, s.id
MATCH (s)-[r]-()
WITH s, r LIMIT $limit
WITH collect(r) AS edges, max(s.id) AS reached
FOREACH (r IN edges | DELETE r)
RETURN CASE WHEN size(edges) = $limit THEN reached END AS last
