MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id > $after
WITH c ORDER BY c.load, c.id LIMIT $limit
WITH c, c.id AS id
DETACH DELETE c
RETURN max(id) AS last
