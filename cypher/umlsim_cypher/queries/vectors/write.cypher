UNWIND range(0, size($id) - 1) AS i
MATCH (c:UmlsimConcept {load: $load, id: $id[i]})
CREATE (c)-[:EMBEDDED_AS]->(e:Embedding:UmlsimEmbedding {key: $key})
SET e:$($label)
WITH e, i
CALL db.create.setNodeVectorProperty(e, 'vector', $vector[i])
RETURN count(*) AS written
