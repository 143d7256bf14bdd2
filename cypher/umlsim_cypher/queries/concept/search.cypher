CALL db.index.fulltext.queryNodes('concept_terms', $search, {limit: $limit}) YIELD node
WHERE node.load = $load
RETURN collect(node.number) AS numbers
