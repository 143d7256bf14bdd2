// A concept and all its ancestors, nearest first. Parameters: taxonomy, id.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
WITH t, coalesce(t.storedAs, t.name) AS stored
MATCH (c:UmlsimConcept {load: t.load, id: $id})
WHERE c[stored + '.depth'] IS NOT NULL
MATCH p = (c)-[:IS_A*0.. {taxonomy: stored}]->(s)
WITH stored, s, min(length(p)) AS steps
RETURN s.id AS id, s.name AS name, s[stored + '.depth'] AS depth, steps
ORDER BY steps, id
