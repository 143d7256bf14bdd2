// Relationships that umlsim did not make, at a vocabulary's concepts or at their definitions and vectors.
// A user's RELATED_TO can look just like the release's, so any beyond the release's count is taken for one.
// One between two of the concepts is counted at its start. DISTINCT would hold them all in memory.
CALL () {
  MATCH (e:UmlsimEntry|UmlsimDraft) WHERE e.load = $load OR e.objectLoad = $load
  RETURN collect([e.kind, coalesce(e.storedAs, e.name)]) AS entries
}
MATCH (c:UmlsimConcept {load: $load})-[r]-(other) WHERE c.id IS NOT NULL
WITH c, r, other, coalesce(CASE type(r)
  WHEN 'DEFINED_AS' THEN other:UmlsimDefinition
  WHEN 'EMBEDDED_AS' THEN other:UmlsimEmbedding
  WHEN 'HAS_MEMBER' THEN other:UmlsimSet
  WHEN 'RELATED_TO' THEN other:UmlsimConcept AND other.load = $load
  WHEN 'IS_A' THEN other:UmlsimConcept AND ['taxonomy', r.taxonomy] IN entries
  WHEN 'MAPS_TO' THEN other:UmlsimConcept AND ['run', r.run] IN entries
  WHEN 'SIMILAR_TO' THEN other:UmlsimConcept AND ['run', r.run] IN entries
END, false) AS ours
WITH count(CASE WHEN NOT ours AND (startNode(r) = c OR NOT (other:UmlsimConcept AND other.load = $load))
           THEN 1 END) AS atConcepts,
     count(CASE WHEN ours AND type(r) = 'RELATED_TO' AND startNode(r) = c THEN 1 END) AS related,
     sum(CASE WHEN ours AND type(r) IN ['DEFINED_AS', 'EMBEDDED_AS']
         THEN COUNT { (other)--(beyond) WHERE beyond <> c } ELSE 0 END) AS atParts
RETURN atConcepts + atParts + CASE WHEN related > $relations THEN related - $relations ELSE 0 END AS links
