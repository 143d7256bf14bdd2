UNWIND $id AS id
MATCH (s:UmlsimSet {key: $key, id: id})
RETURN collect(elementId(s)) AS nodes
