// A picture of how set A, such as a patient, matches set B: each member of A, the member of B that is most
// like it, and the paths up to their most informative common ancestor. A member that meets B only at the top
// stands alone. Parameters: taxonomy, ic, collection_a, set_a, collection_b, set_b.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
MATCH (i:InformationContent:UmlsimEntry {taxonomy: $taxonomy, name: $ic})
WITH coalesce(t.storedAs, t.name) AS stored, t.name + '.ic.' + coalesce(i.storedAs, i.name) AS ic
MATCH (inA:SetCollection:UmlsimEntry {taxonomy: $taxonomy, name: $collection_a})
MATCH (inB:SetCollection:UmlsimEntry {taxonomy: $taxonomy, name: $collection_b})
MATCH (setA:UmlsimSet {key: inA.key, id: $set_a})
MATCH (setB:UmlsimSet {key: inB.key, id: $set_b})
MATCH (setA)-[own:HAS_MEMBER {excluded: false}]->(a:UmlsimConcept)
OPTIONAL CALL (a, setB, stored, ic) {
  WITH COLLECT { MATCH (a)-[:IS_A*0.. {taxonomy: stored}]->(s) WHERE s[stored + '.depth'] > 2 RETURN s } AS above
  MATCH (setB)-[theirs:HAS_MEMBER {excluded: false}]->(b:UmlsimConcept)-[:IS_A*0.. {taxonomy: stored}]->(s)
  WHERE s IN above AND s[ic] > 0
  WITH theirs, b, s, 2 * s[ic] / (a[ic] + b[ic]) AS lin WHERE lin IS NOT NULL
  ORDER BY lin DESC, a = b DESC, b.id, s[stored + '.depth'] DESC LIMIT 1
  MATCH up = ANY SHORTEST (a)-[:IS_A {taxonomy: stored}]->*(s)
  MATCH down = ANY SHORTEST (b)-[:IS_A {taxonomy: stored}]->*(s)
  RETURN theirs, b, lin, nodes(up) + nodes(down) AS between, relationships(up) + relationships(down) AS edges
}
RETURN setA, own, a, between, edges, b, theirs, setB, lin
ORDER BY coalesce(lin, 0) DESC, a.id
