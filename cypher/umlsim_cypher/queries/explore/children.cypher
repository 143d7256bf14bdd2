// The concepts just under one, each with how many are just under it. In MeSH, $branches are the tree numbers to follow.
MATCH (c:UmlsimConcept {load: $load, id: $id})
CALL (c) {
  MATCH (c)<-[:IS_A {taxonomy: $taxonomy}]-(child:UmlsimConcept) WHERE $branches = [] OR child.treeNumbers IS NULL
  RETURN child, null AS number
  UNION
  MATCH (c)<-[:RELATED_TO {rel: 'CHD'}]-(child:UmlsimConcept) WHERE $branches <> []
  UNWIND child.treeNumbers AS number
  WITH child, number, split(number, '.') AS parts
  WHERE CASE size(parts) WHEN 1 THEN left(number, 1) ELSE left(number, size(number) - size(parts[-1]) - 1) END IN $branches
  RETURN child, number
}
RETURN child.id AS id, child.name AS name, number AS tree_number,
  COUNT { (child)<-[:IS_A {taxonomy: $taxonomy}]-(below:UmlsimConcept) WHERE number IS NULL OR below.treeNumbers IS NULL }
  + COUNT {
    MATCH (child)<-[:RELATED_TO {rel: 'CHD'}]-(below:UmlsimConcept) WHERE number IS NOT NULL
    UNWIND below.treeNumbers AS longer
    WITH longer WHERE longer STARTS WITH number + '.' AND NOT substring(longer, size(number) + 1) CONTAINS '.'
    RETURN longer
  } AS children
ORDER BY toLower(name), id, tree_number
