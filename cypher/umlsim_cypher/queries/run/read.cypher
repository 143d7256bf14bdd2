// The edges as columns. A list cannot hold null, so NaN, 0 and '' stand for it.
UNWIND $ids AS id
MATCH (a:UmlsimConcept {load: $load, id: id}) USING INDEX SEEK a:UmlsimConcept(load, id)
WITH a, a.number AS number
MATCH (a)-[r:SIMILAR_TO {run: $name}]->(b:UmlsimConcept)
WITH number, r, b SKIP coalesce(toInteger($after), 0) LIMIT $limit
RETURN collect(number) AS a, collect(b.number) AS b, collect(coalesce(r.measure, '')) AS measure,
       collect(coalesce(r.score, NaN)) AS score, collect(coalesce(r.rank, 0)) AS rank,
       collect(coalesce(r.lcs, '')) AS lcs,
       CASE WHEN count(*) = $limit THEN toString(coalesce(toInteger($after), 0) + $limit) END AS last
