MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id > $after
WITH c ORDER BY c.load, c.id LIMIT 20000
REMOVE c[$taxonomy + '.ic.' + $name]
RETURN max(c.id) AS last
