// A page of a vocabulary's concepts with their definitions and vectors, each as [node, kind, id, detail].
MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id > $after
WITH c ORDER BY c.load, c.id LIMIT $limit
CALL (c) {
  RETURN [elementId(c), 'concept', c.id, ''] AS node
  UNION ALL
  MATCH (c)-[:DEFINED_AS]->(part:UmlsimDefinition)
  RETURN [elementId(part), 'definition', c.id, part.text] AS node
  UNION ALL
  MATCH (c)-[:EMBEDDED_AS]->(part:UmlsimEmbedding)
  RETURN [elementId(part), 'embedding', c.id, part.key] AS node
}
RETURN max(c.id) AS last, collect(node) AS nodes
