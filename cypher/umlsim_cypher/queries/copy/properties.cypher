MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id > $after
WITH c ORDER BY c.load, c.id LIMIT $limit
FOREACH (k IN range(0, size($keys) - 1) | SET c[$to[k]] = c[$keys[k]])
RETURN max(c.id) AS last
