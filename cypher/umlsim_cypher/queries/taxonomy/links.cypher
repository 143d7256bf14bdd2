MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id > $after
WITH c ORDER BY c.load, c.id LIMIT 50000
CALL (c) {
  OPTIONAL MATCH (c)-[r:RELATED_TO]->(parent:UmlsimConcept)
  WHERE r.suppressed IS NULL AND r.source + '|' + r.rel + '|' + coalesce(r.rela, '') IN $kinds
  RETURN parent, r.source AS source
}
RETURN max(c.id) AS last, collect(CASE WHEN parent IS NOT NULL THEN c.id END) AS child,
       collect(parent.id) AS parent, collect(source) AS source
