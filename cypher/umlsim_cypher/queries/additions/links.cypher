// The relationships at these nodes that umlsim did not make, counted by node and type.
// One between two nodes of the entries $keys counts towards `once` only at its start.
// With $listing, up to $limit of them are named. With $auditing, umlsim's own are counted too, under no node.
UNWIND $nodes AS node
MATCH (n) WHERE elementId(n) = node
MATCH (n)-[r]-(other) WHERE NOT type(r) IN $skipped
WITH node, n, r, other, coalesce(CASE type(r)
  WHEN 'SIMILAR_TO' THEN r.run IN $runs AND n:UmlsimConcept|UmlsimSet AND other:UmlsimConcept|UmlsimSet
  WHEN 'HAS_MEMBER' THEN startNode(r):UmlsimSet AND endNode(r):UmlsimConcept
                         AND endNode(r).load = $collections[startNode(r).key]
  WHEN 'MAPS_TO' THEN r.run IN $runs AND n:UmlsimConcept AND other:UmlsimConcept
  WHEN 'IS_A' THEN r.taxonomy IN $taxonomies AND n:UmlsimConcept AND other:UmlsimConcept
  WHEN 'RELATED_TO' THEN n:UmlsimConcept AND other:UmlsimConcept AND n.load = other.load
                         AND r.rel IS NOT NULL AND (r.source IN $sources[n.load] OR r.suppressed IS NOT NULL)
  WHEN 'DEFINED_AS' THEN startNode(r):UmlsimConcept AND endNode(r):UmlsimDefinition
  WHEN 'EMBEDDED_AS' THEN startNode(r):UmlsimConcept AND endNode(r):UmlsimEmbedding
  WHEN 'UMLSIM_BECOMES' THEN true
END, false) AS ours
WHERE NOT ours OR ($auditing AND startNode(r) = n)
WITH node, n, r, other, ours LIMIT $limit
WITH CASE WHEN NOT ours THEN node END AS node, type(r) AS type, count(*) AS links,
     CASE WHEN ours THEN keys(r) END AS keys,
     count(CASE WHEN ours THEN null
                WHEN startNode(r) = n THEN 1
                WHEN other:UmlsimConcept AND other.load IN $keys THEN null
                WHEN other:UmlsimEntry|UmlsimSet|UmlsimEmbedding AND other.key IN $keys THEN null
                WHEN other:UmlsimDefinition
                     AND EXISTS { (c:UmlsimConcept)-[:DEFINED_AS]->(other) WHERE c.load IN $keys } THEN null
                ELSE 1 END) AS once,
     collect(CASE WHEN $listing THEN elementId(r) END) AS listed
RETURN collect({node: node, type: type, links: links, keys: keys, once: once, listed: listed}) AS groups
