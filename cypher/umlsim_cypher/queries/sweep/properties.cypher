MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id > $after
WITH c ORDER BY c.load, c.id LIMIT $limit
FOREACH (key IN $keys | REMOVE c[key])
RETURN max(c.id) AS last
