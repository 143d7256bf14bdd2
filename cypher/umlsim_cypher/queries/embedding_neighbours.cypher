// The k concepts whose vectors are closest to that of a, from the vector index, which is approximate.
// `vectors` is a name from `umlsim vectors list`; `umlsim vectors store` adds one. Parameters: taxonomy, vectors, a, k.
MATCH (v:Vectors:UmlsimEntry {taxonomy: $taxonomy, name: $vectors})
MATCH (a:UmlsimConcept {load: v.load, id: $a})-[:EMBEDDED_AS]->(own:UmlsimEmbedding {key: v.key})
CALL db.awaitIndex(v.index, 3600)
CALL db.index.vector.queryNodes(v.index, toInteger($k) + 100, own.vector) YIELD node, score
MATCH (c:UmlsimConcept)-[:EMBEDDED_AS]->(node) WHERE c <> a
RETURN c.id AS id, c.name AS name, 2 * score - 1 AS score
ORDER BY score DESC, id LIMIT toInteger($k)
