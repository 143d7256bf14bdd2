// As `outgoing`, for the relationships that end at the concepts. One query for both directions is slower.
MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id >= $after
WITH c ORDER BY c.load, c.id
MATCH (c)<-[r]-()
WITH c, r LIMIT $limit
WITH collect(r) AS edges, max(c.id) AS reached
FOREACH (r IN edges | DELETE r)
RETURN CASE WHEN size(edges) = $limit THEN reached END AS last
