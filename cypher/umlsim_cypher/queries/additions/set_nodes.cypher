// A page of a collection's sets, each as [node, kind, id, detail].
MATCH (s:UmlsimSet {key: $key}) WHERE s.id > $after
WITH s ORDER BY s.key, s.id LIMIT $limit
RETURN max(s.id) AS last, collect([elementId(s), 'set', s.id, s.key]) AS nodes
