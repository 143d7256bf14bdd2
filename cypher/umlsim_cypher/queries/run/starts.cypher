// The concepts that a run's edges start from, and how many each has.
MATCH (a)-[r:SIMILAR_TO {run: $run}]->() USING SCAN r:SIMILAR_TO
WHERE a:UmlsimConcept AND a.load = $load
WITH a.id AS id, count(*) AS edges ORDER BY id
RETURN collect(id) AS ids, collect(edges) AS edges
