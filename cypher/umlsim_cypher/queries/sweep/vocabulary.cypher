CALL () { MATCH (r:UmlsimRetired {load: $load}) WITH r LIMIT 200 DELETE r RETURN count(*) AS chunks }
CALL () {
  MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id > $after
  WITH c ORDER BY c.load, c.id LIMIT 2000
  WITH c, c.id AS id
  CALL (c) { MATCH (c)-[:DEFINED_AS|EMBEDDED_AS]->(part:UmlsimDefinition|UmlsimEmbedding) DETACH DELETE part }
  DETACH DELETE c
  RETURN max(id) AS last
}
RETURN coalesce(last, CASE WHEN chunks > 0 THEN $after END) AS last
