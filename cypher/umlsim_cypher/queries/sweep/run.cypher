MATCH (a)-[r:SIMILAR_TO {run: $name}]->(b) USING SCAN r:SIMILAR_TO
WHERE a:UmlsimConcept AND b:UmlsimConcept AND a.load = $load
WITH r LIMIT 100000
DELETE r
RETURN CASE WHEN count(*) > 0 THEN $after END AS last
