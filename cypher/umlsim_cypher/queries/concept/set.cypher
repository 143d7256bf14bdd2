UNWIND range(0, size($id) - 1) AS i
MATCH (c:UmlsimConcept {load: $load, id: $id[i]}) USING INDEX SEEK c:UmlsimConcept(load, id)
FOREACH (k IN range(0, size($keys) - 1) | SET c[$keys[k]] = $values[k][i])
RETURN count(*) AS written
