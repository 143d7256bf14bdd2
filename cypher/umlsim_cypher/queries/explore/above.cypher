// The concepts $ids with all their ancestors, and the concepts $also without theirs.
CALL () {
  UNWIND $ids AS id
  MATCH (c:UmlsimConcept {load: $load, id: id})
  MATCH (c)-[:IS_A*0.. {taxonomy: $taxonomy}]->(s)
  RETURN DISTINCT s
  UNION
  UNWIND $also AS id
  MATCH (s:UmlsimConcept {load: $load, id: id})
  RETURN s
}
RETURN s.id AS id, s.name AS name, s[$taxonomy + '.depth'] AS depth,
       s[$taxonomy + '.mindepth'] AS mindepth, s[$ic] AS ic,
       COLLECT { MATCH (s)-[:IS_A {taxonomy: $taxonomy}]->(p) RETURN p.id ORDER BY p.id } AS parents
ORDER BY depth, id
