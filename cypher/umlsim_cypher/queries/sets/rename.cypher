MATCH (s:UmlsimSet {key: $key}) WHERE s.id > $after
WITH s ORDER BY s.key, s.id LIMIT $limit
SET s.collection = $name
RETURN max(s.id) AS last
