MATCH (c:UmlsimConcept {load: $load}) USING INDEX SEEK c:UmlsimConcept(load, id) WHERE c.id > $after
WITH c ORDER BY c.load, c.id LIMIT $limit
RETURN max(c.id) AS last, collect(c.id) AS id, collect(c.name) AS name, collect(c.synonyms) AS synonyms,
       collect(c.termSources) AS term_sources, collect(c.semanticTypes) AS semantic_types,
       collect(c.codes) AS codes, collect(coalesce(c.minorCodes, [])) AS minor_codes
