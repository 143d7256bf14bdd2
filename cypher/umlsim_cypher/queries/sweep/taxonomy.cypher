MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id > $after
WITH c ORDER BY c.load, c.id LIMIT 20000
CALL (c) { MATCH (c)-[r:IS_A {taxonomy: $name}]->(:UmlsimConcept) DELETE r }
REMOVE c[$name + '.depth'], c[$name + '.mindepth']
RETURN max(c.id) AS last
