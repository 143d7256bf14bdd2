// Each of some concepts with all that is under it, nearest first. In MeSH this follows the tree numbers, as PubMed does.
// Parameters: taxonomy, ids.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (v:Vocabulary:UmlsimEntry {load: t.load})
WITH t, v, coalesce(t.storedAs, t.name) AS stored,
     v.format = 'mesh' AND any(r IN t.relations WHERE toUpper(r) IN ['PAR', 'CHD', 'IS_A']) AS isMesh
UNWIND $ids AS top
MATCH (c:UmlsimConcept {load: t.load, id: top}) WHERE c[stored + '.depth'] IS NOT NULL
CALL (c, v, stored, isMesh) {
  WITH * WHERE NOT isMesh OR (v.hasTreeNumbers AND c.treeNumbers IS NULL)
  MATCH p = (c)<-[:IS_A*0.. {taxonomy: stored}]-(d)
  RETURN d, min(length(p)) AS steps, null AS treeNumbers
  UNION ALL
  WITH * WHERE isMesh AND c.treeNumbers IS NOT NULL
  MATCH (c)<-[:RELATED_TO*0.. {rel: 'CHD'}]-(heading)
  WITH DISTINCT heading
  UNWIND heading.treeNumbers AS number
  UNWIND [branch IN c.treeNumbers WHERE number + '.' STARTS WITH branch + '.' OR left(number, 1) = branch] AS branch
  // A category's tree number is its letter, which no dot follows.
  WITH heading, number, size(split(number, '.')) - size(split(branch, '.'))
       + CASE WHEN size(branch) = 1 AND number <> branch THEN 1 ELSE 0 END AS levels
  WITH heading, min(levels) AS levels, collect(DISTINCT number) AS treeNumbers
  // A taxonomy may also hold supplementary records, under their headings.
  UNWIND [heading] + [(heading)<-[:IS_A {taxonomy: stored}]-(record WHERE record.treeNumbers IS NULL) | record] AS d
  UNWIND treeNumbers AS number
  RETURN d, min(levels + CASE WHEN d = heading THEN 0 ELSE 1 END) AS steps, collect(DISTINCT number) AS treeNumbers
  UNION ALL
  WITH * WHERE isMesh AND v.hasTreeNumbers IS NULL
  RETURN {name: 'This MeSH has no tree numbers. Load it again with umlsim upgrade.'} AS d, null AS steps, null AS treeNumbers
}
RETURN top, d.id AS id, d.name AS name, d[stored + '.depth'] AS depth, steps, treeNumbers
ORDER BY top, steps, id
