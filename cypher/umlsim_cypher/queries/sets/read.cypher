// A page of a collection's sets. Each member is [concept, frequency, cases, excluded], with -1 for none.
MATCH (s:UmlsimSet {key: $key}) WHERE s.id > $after
WITH s ORDER BY s.key, s.id LIMIT $limit
WITH s, COLLECT {
  MATCH (s)-[m:HAS_MEMBER]->(c:UmlsimConcept {load: $load})
  UNWIND [c.number, coalesce(m.frequency, -1), coalesce(m.cases, -1), toInteger(coalesce(m.excluded, false))] AS value
  RETURN value
} AS members
RETURN max(s.id) AS last, collect(s.number) AS number, collect(s.id) AS id, collect(coalesce(s.name, s.id)) AS name,
       collect(coalesce(s.unlinked, '[]')) AS unlinked, collect(members) AS members
