// The concepts' definitions and vectors, or the vectors $vectors alone.
MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id >= $after
WITH c ORDER BY c.load, c.id
MATCH (c)-[:DEFINED_AS|EMBEDDED_AS]->(part:UmlsimDefinition|UmlsimEmbedding)
WHERE $vectors IS NULL OR part.key = $vectors
WITH c, part LIMIT $limit
WITH collect(part) AS parts, max(c.id) AS reached
FOREACH (part IN parts | DETACH DELETE part)
RETURN CASE WHEN size(parts) = $limit THEN reached END AS last
