// A user's relationships at entries' own nodes, to which umlsim links nothing, and at their sets.
// One between two of these nodes is counted at its start. DISTINCT would hold them all in memory.
CALL () {
  MATCH (run:UmlsimEntry|UmlsimDraft {kind: 'run'})
  RETURN collect(coalesce(run.storedAs, run.name)) AS runs
}
CALL () {
  MATCH (e:UmlsimEntry) WHERE e.key IN $keys RETURN e
  UNION ALL
  MATCH (e:UmlsimSet) WHERE e.key IN $keys AND e.id IS NOT NULL RETURN e
}
MATCH (e)-[r]-(other)
WHERE (startNode(r) = e OR NOT (other:UmlsimEntry|UmlsimSet AND other.key IN $keys))
  AND NOT (e:UmlsimSet AND r:HAS_MEMBER AND other:UmlsimConcept)
  AND NOT (e:UmlsimSet AND r:SIMILAR_TO AND other:UmlsimSet AND coalesce(r.run IN runs, false))
RETURN count(*) AS links
