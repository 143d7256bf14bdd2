// A pair's score by every taxonomy and IC measure but wang. Null means undefined.
// Parameters: taxonomy, a, b, and ic (such as 'sanchez').
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
OPTIONAL MATCH (i:InformationContent:UmlsimEntry {taxonomy: $taxonomy, name: $ic})
WITH t, coalesce(t.storedAs, t.name) AS stored, t.name + '.ic.' + coalesce(i.storedAs, i.name) AS ic,
     CASE $ic WHEN 'sanchez' THEN 2.0 WHEN 'seco' THEN t.concepts ELSE 10.0 END AS icBase
MATCH (a:UmlsimConcept {load: t.load, id: $a})
MATCH (b:UmlsimConcept {load: t.load, id: $b})
WHERE a[stored + '.depth'] IS NOT NULL AND b[stored + '.depth'] IS NOT NULL
WITH *, stored + '.depth' AS depth, stored + '.mindepth' AS mindepth
// The roots of GO's three aspects carry no information.
WITH *, ['GO:0003674', 'GO:0005575', 'GO:0008150'] AS aspects
CALL (a, b, stored, depth, mindepth, ic, aspects) {
  UNWIND [a, b] AS c
  CALL (c, stored) {
    MATCH p = (c)-[:IS_A*0.. {taxonomy: stored}]->(s)
    RETURN s, min(length(p)) AS up
  }
  WITH s, count(*) = 2 AS common, sum(up) AS via,
       s[ic] * CASE WHEN s[depth] = 2 AND s.id IN aspects THEN 0 ELSE 1 END AS info
  ORDER BY common DESC, s[depth] DESC, via, s[mindepth] DESC, s.id
  RETURN head(collect(s)) AS lcs, toFloat(head(collect(via))) AS via,
         min(CASE WHEN common THEN via END) AS steps, max(CASE WHEN common THEN info END) AS res,
         max(CASE WHEN s = a THEN info END) + max(CASE WHEN s = b THEN info END) AS both,
         toFloat(count(CASE WHEN common THEN 1 END)) AS shared, count(*) AS either
}
// Every path from one branch to another passes the junction, whose distance is stored.
WITH *, a[stored + '.branch'] AS fromA, b[stored + '.branch'] AS fromB
CALL (a, b, stored, fromA, fromB) {
  WITH * WHERE fromA[0] <> fromB[0]
  RETURN fromA[1] + fromB[1] AS anySteps
  UNION ALL
  WITH * WHERE coalesce(fromA[0] = fromB[0], true)
  MATCH way = shortestPath((a)-[:IS_A*0..]-(b)) WHERE all(r IN relationships(way) WHERE r.taxonomy = stored)
  RETURN length(way) AS anySteps
}
WITH *, a = b AS same, (either - shared) / either AS unshared,
     log(steps * (t.depth - lcs[depth]) + 2) / log(2) AS nam,
     2 * 0.5 ^ lcs[depth] - 0.5 ^ a[depth] - 0.5 ^ b[depth] AS zhong
WITH *, log(1 + unshared) / log(2) AS sanchez,
     CASE WHEN same THEN 1.0 WHEN both = 0 THEN 0.0 ELSE 2 * res / both END AS lin,
     CASE WHEN same THEN 0.0 WHEN both = 0 AND NOT lcs IN [a, b] THEN Infinity ELSE both - 2 * res END AS jcn
UNWIND [
  ['path', 1.0 / (steps + 1), null],
  ['cdist', 1.0 / (steps + 1), toFloat(steps)],
  ['upath', 1.0 / (anySteps + 1), null],
  ['lch', log(2.0 * t.depth / (steps + 1)), null],
  ['wup', 2 * lcs[depth] / (2 * lcs[depth] + via), null],
  ['nam', 1 / nam, nam],
  ['zhong', 1 - zhong, zhong],
  ['pks', CASE WHEN same THEN 1.0 ELSE (lcs[mindepth] - 1) / (lcs[mindepth] - 1 + via) END, null],
  ['cmatch', shared / either, null],
  ['batet', CASE WHEN same THEN Infinity ELSE -log(unshared) / log(2) END, null],
  ['sanchez', 1 - sanchez, sanchez],
  ['res', res, null],
  ['lin', lin, null],
  ['rel', lin * (1 - icBase ^ (-res)), null],
  ['jcn', CASE WHEN jcn = 0 THEN Infinity ELSE 1 / jcn END, jcn],
  ['faith', CASE WHEN same THEN 1.0 WHEN both = 0 THEN 0.0 ELSE res / (both - res) END, null]
] AS row
RETURN row[0] AS measure, row[1] AS score, row[2] AS distance
