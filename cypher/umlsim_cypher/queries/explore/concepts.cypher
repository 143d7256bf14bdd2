// All that is stored about each of $ids. $offset and $limit choose a page of the children,
// and of each run's scores, closest first.
UNWIND $ids AS id
MATCH (c:UmlsimConcept {load: $load, id: id})
RETURN c.id AS id, c.name AS name, coalesce(c.synonyms, []) AS synonyms, coalesce(c.codes, []) AS codes,
  coalesce(c.semanticTypes, []) AS semantic_types, c[$stored_taxonomy + '.depth'] AS depth, c[$ic] AS ic,
  COLLECT {
    MATCH (c)-[:DEFINED_AS]->(d:UmlsimDefinition) RETURN d {.text, .source} ORDER BY d.place
  } AS definitions,
  COLLECT {
    MATCH (c)-[:IS_A {taxonomy: $stored_taxonomy}]->(p:UmlsimConcept) RETURN p {.id, .name} ORDER BY p.name, p.id
  } AS parents,
  COLLECT {
    MATCH (c)<-[:IS_A {taxonomy: $stored_taxonomy}]-(k:UmlsimConcept)
    RETURN k {.id, .name} ORDER BY k.name, k.id SKIP $offset LIMIT $limit
  } AS children,
  COUNT { (c)<-[:IS_A {taxonomy: $stored_taxonomy}]-(:UmlsimConcept) } AS child_count,
  COLLECT {
    MATCH (run:Run:UmlsimEntry {taxonomy: $taxonomy}) WHERE $limit > 0
    UNWIND range(0, size(run.measures) - 1) AS i
    WITH c, run.name AS name, coalesce(run.storedAs, run.name) AS stored_as, run.measures[i] AS measure,
      'distance' IN split(run.options[i], ':') AS is_distance
    // A rank belongs to the edge's start node, so ranked edges are followed in one direction only.
    MATCH (c)-[r:SIMILAR_TO {run: stored_as, measure: measure}]-(n:UmlsimConcept)
    WHERE r.rank IS NULL OR startNode(r) = c
    WITH DISTINCT name, measure, is_distance, n, r.score AS score, r.rank AS rank
    ORDER BY rank, CASE WHEN is_distance THEN score ELSE -score END, n.id
    WITH name, measure, collect(n {.id, .name, run: name, measure: measure, score: score, rank: rank}) AS scores
    RETURN {run: name, measure: measure, count: size(scores), scores: scores[$offset..$offset + $limit]}
    ORDER BY name, measure
  } AS runs
