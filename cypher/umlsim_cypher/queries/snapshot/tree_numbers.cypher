MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id)
WHERE $first <= c.id <= $last
UNWIND c.treeNumbers AS treeNumber
RETURN collect(c.number) AS concept, collect(treeNumber) AS tree_number
