// A concept and all its ancestors, nearest first. Parameters: taxonomy, id.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (c:UmlsimConcept {load: t.load, id: $id})
WHERE c[$taxonomy + '.depth'] IS NOT NULL
MATCH p = (c)-[:IS_A*0.. {taxonomy: $taxonomy}]->(s)
WITH s, min(length(p)) AS steps
RETURN s.id AS id, s.name AS name, s[$taxonomy + '.depth'] AS depth, steps
ORDER BY steps, id
