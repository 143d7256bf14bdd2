// A page of a vocabulary's concepts, definitions and vectors, each as [node, kind, id, detail]. Only those that
// belong to the entries $keys are listed.
MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id > $after
WITH c ORDER BY c.load, c.id LIMIT $limit
OPTIONAL CALL (c) {
  WITH c WHERE $load IN $keys
  RETURN [elementId(c), 'concept', c.id, ''] AS node
  UNION ALL
  MATCH (c)-[:DEFINED_AS]->(part:UmlsimDefinition) WHERE $load IN $keys
  RETURN [elementId(part), 'definition', c.id, part.text] AS node
  UNION ALL
  MATCH (c)-[:EMBEDDED_AS]->(part:UmlsimEmbedding) WHERE part.key IN $keys
  RETURN [elementId(part), 'embedding', c.id, part.key] AS node
}
RETURN max(c.id) AS last, collect(node) AS nodes
