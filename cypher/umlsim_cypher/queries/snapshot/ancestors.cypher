// The ancestors of a range of concepts. Each ancestor and its distance are packed into one integer.
MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id)
WHERE $first <= c.id <= $last AND c[$taxonomy + '.depth'] IS NOT NULL
CALL (c) {
  MATCH p = (c)-[:IS_A*0.. {taxonomy: $taxonomy}]->(s)
  WITH s, min(length(p)) AS up
  RETURN collect(s.number * 65536 + up) AS packed
}
RETURN collect(c.number) AS number, collect(c[$taxonomy + '.depth']) AS depth,
       collect(packed) AS packed
