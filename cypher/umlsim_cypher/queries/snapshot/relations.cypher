MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id)
WHERE $first <= c.id <= $last
MATCH (c)-[r:RELATED_TO]->(other:UmlsimConcept {load: $load}) WHERE r.rel IN $rels AND r.source IS NOT NULL
RETURN collect(c.number) AS start, collect(other.number) AS end, collect(r.rel) AS rel,
       collect(coalesce(r.rela, '')) AS rela, collect(r.source) AS source,
       collect(r.suppressed IS NOT NULL) AS suppressed
