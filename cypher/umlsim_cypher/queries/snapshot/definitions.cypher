MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id)
WHERE $first <= c.id <= $last
MATCH (c)-[:DEFINED_AS]->(d:UmlsimDefinition)
WITH c, d ORDER BY c.number, d.place
RETURN collect(c.number) AS concept, collect(d.text) AS text, collect(d.source) AS source
