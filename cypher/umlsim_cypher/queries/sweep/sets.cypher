MATCH (s:UmlsimSet {key: $key}) WHERE s.id > $after
WITH s ORDER BY s.key, s.id LIMIT $limit
WITH s, s.id AS id
DETACH DELETE s
RETURN max(id) AS last
