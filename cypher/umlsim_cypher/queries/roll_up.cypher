// For each of some concepts, those at or above it that are among `categories` or at `depth`, where the root has depth 1.
// Give an empty list or null for the one that you do not want. In MeSH this follows the tree numbers, and a
// supplementary record is under its headings. Parameters: taxonomy, ids, categories, depth.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (v:Vocabulary:UmlsimEntry {load: t.load})
WITH t, v, coalesce(t.storedAs, t.name) AS stored,
     v.format = 'mesh' AND any(r IN t.relations WHERE toUpper(r) IN ['PAR', 'CHD', 'IS_A']) AS isMesh
UNWIND $ids AS id
MATCH (c:UmlsimConcept {load: t.load, id: id})
CALL (c, t, v, stored, isMesh) {
  WITH * WHERE (NOT isMesh OR c.id = t.root) AND c[stored + '.depth'] IS NOT NULL
  MATCH (c)-[:IS_A*0.. {taxonomy: stored}]->(s)
  WITH DISTINCT s
  WITH s WHERE s.id IN $categories OR s[stored + '.depth'] = $depth
  RETURN s, null AS treeNumbers
  UNION ALL
  WITH * WHERE isMesh AND v.hasTreeNumbers
  MATCH (c)-[:RELATED_TO*0..1 {rel: 'RN'}]->(heading WHERE heading.treeNumbers IS NOT NULL)
  MATCH (heading)-[links:RELATED_TO|IS_A*0..]->(s) WHERE all(r IN links WHERE r.rel = 'CHD' OR r.taxonomy = stored)
  WITH DISTINCT heading, s
  // The root has no tree number, and a category's is its letter.
  UNWIND coalesce(s.treeNumbers, ['']) AS branch
  WITH heading, s, branch, CASE WHEN size(branch) < 2 THEN size(branch) + 1 ELSE size(split(branch, '.')) + 2 END AS depth
  WHERE s.id IN $categories OR depth = $depth
  UNWIND heading.treeNumbers AS number
  WITH s, number WHERE number + '.' STARTS WITH branch + CASE WHEN depth > 2 THEN '.' ELSE '' END
  RETURN s, collect(DISTINCT number) AS treeNumbers
  UNION ALL
  WITH * WHERE isMesh AND v.hasTreeNumbers IS NULL
  RETURN {name: 'This MeSH has no tree numbers. Load it again with umlsim upgrade.'} AS s, null AS treeNumbers
}
RETURN id, c.name AS name, s.id AS category_id, s.name AS category_name, treeNumbers
ORDER BY id, category_id
