UNWIND $id AS id
MATCH (c:UmlsimConcept {load: $load, id: id}) USING INDEX SEEK c:UmlsimConcept(load, id)
RETURN collect(elementId(c)) AS nodes
