// All that is stored about each of $ids. Children and stored neighbours stop at $limit.
UNWIND $ids AS id
MATCH (c:UmlsimConcept {load: $load, id: id})
RETURN c.id AS id, c.name AS name, coalesce(c.synonyms, []) AS synonyms, coalesce(c.codes, []) AS codes,
  coalesce(c.semanticTypes, []) AS semantic_types, c[$taxonomy + '.depth'] AS depth, c[$ic] AS ic,
  COLLECT {
    MATCH (c)-[:DEFINED_AS]->(d:UmlsimDefinition) RETURN d {.text, .source} ORDER BY d.place
  } AS definitions,
  COLLECT {
    MATCH (c)-[:IS_A {taxonomy: $taxonomy}]->(p:UmlsimConcept) RETURN p {.id, .name} ORDER BY p.name, p.id
  } AS parents,
  COLLECT {
    MATCH (c)<-[:IS_A {taxonomy: $taxonomy}]-(k:UmlsimConcept)
    RETURN k {.id, .name} ORDER BY k.name, k.id LIMIT $limit
  } AS children,
  COUNT { (c)<-[:IS_A {taxonomy: $taxonomy}]-(:UmlsimConcept) } AS child_count,
  COLLECT {
    MATCH (run:Run:UmlsimEntry {taxonomy: $taxonomy})
    // A rank is the start's own, so a ranked edge says nothing of its end's neighbours.
    MATCH (c)-[r:SIMILAR_TO {run: run.name}]-(n:UmlsimConcept) WHERE r.rank IS NULL OR startNode(r) = c
    WITH DISTINCT n, r.run AS name, r.measure AS measure, r.score AS score, r.rank AS rank
    RETURN n {.id, .name, run: name, measure: measure, score: score, rank: rank}
    ORDER BY name, measure, rank, score DESC, n.id LIMIT $limit
  } AS stored
