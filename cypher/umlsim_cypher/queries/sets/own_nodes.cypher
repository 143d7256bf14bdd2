// A user's own nodes, each with the concepts that it is linked to, in either direction.
MATCH (n:$($label))
RETURN toStringOrNull(n[$id]) AS id, toStringOrNull(n.name) AS name, COLLECT {
  MATCH (n)-[r]-(c:UmlsimConcept {load: $load}) WHERE type(r) = $relationship
  RETURN [c.id, toStringOrNull(r.frequency), toStringOrNull(r.excluded)]
} AS members
ORDER BY id
