// Relationships at a vocabulary's concepts that umlsim did not make.
CALL () { MATCH (e:UmlsimEntry {load: $load}) RETURN collect([e.kind, e.name]) AS entries }
MATCH (c:UmlsimConcept {load: $load})-[r]-(other) WHERE c.id IS NOT NULL
WITH r, other, entries
WHERE NOT coalesce(CASE type(r)
  WHEN 'DEFINED_AS' THEN other:UmlsimDefinition
  WHEN 'EMBEDDED_AS' THEN other:UmlsimEmbedding
  WHEN 'RELATED_TO' THEN other:UmlsimConcept AND r.rel IS NOT NULL AND r.source IS NOT NULL
  WHEN 'IS_A' THEN other:UmlsimConcept AND ['taxonomy', r.taxonomy] IN entries
  WHEN 'SIMILAR_TO' THEN other:UmlsimConcept AND ['run', r.run] IN entries
END, false)
RETURN count(DISTINCT r) AS links
