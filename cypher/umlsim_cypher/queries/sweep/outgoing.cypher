// Delete a page of the relationships that start at a vocabulary's concepts. A page may end partway through a
// concept, so the next page starts with that concept.
MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id >= $after
WITH c ORDER BY c.load, c.id
MATCH (c)-[r]->()
WITH c, r LIMIT $limit
WITH collect(r) AS edges, max(c.id) AS reached
FOREACH (r IN edges | DELETE r)
RETURN CASE WHEN size(edges) = $limit THEN reached END AS last
