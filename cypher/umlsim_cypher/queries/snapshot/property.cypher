MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id)
WHERE $first <= c.id <= $last AND c[$key] IS NOT NULL
RETURN collect(c.number) AS number, collect(c[$key]) AS value
