// A user's relationships at the concepts' definitions and vectors, or at the vectors $vectors alone.
MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id >= $after
WITH c ORDER BY c.load, c.id
MATCH (c)-[:DEFINED_AS|EMBEDDED_AS]->(part:UmlsimDefinition|UmlsimEmbedding)-[r]-()
WHERE $vectors IS NULL OR part.key = $vectors
WITH c, r LIMIT $limit
WITH collect(r) AS edges, max(c.id) AS reached
FOREACH (r IN edges | DELETE r)
RETURN CASE WHEN size(edges) = $limit THEN reached END AS last
