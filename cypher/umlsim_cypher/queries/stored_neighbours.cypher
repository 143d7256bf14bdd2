// The scores that runs have stored for a concept, closest first. Parameters: taxonomy, id.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (run:Run:UmlsimEntry {taxonomy: $taxonomy})
MATCH (c:UmlsimConcept {load: t.load, id: $id})
MATCH (c)-[r:SIMILAR_TO {run: coalesce(run.storedAs, run.name)}]-(other:UmlsimConcept)
WHERE r.rank IS NULL OR startNode(r) = c
RETURN DISTINCT run.name AS run, r.measure AS measure, other.id AS id, other.name AS name,
       r.score AS score, r.rank AS rank
ORDER BY run, measure, rank, CASE WHEN measure CONTAINS 'distance' THEN score ELSE -score END, id
