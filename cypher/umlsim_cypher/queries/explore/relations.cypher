// A concept's relations by kind and direction: how many concepts each reaches, and the first $k by name.
MATCH (c:UmlsimConcept {load: $load, id: $id})-[r:RELATED_TO]-(other:UmlsimConcept)
WHERE r.source IS NOT NULL AND r.suppressed IS NULL AND other <> c
WITH DISTINCT CASE r.rela WHEN 'isa' THEN 'CHD' ELSE coalesce(r.rela, r.rel) END AS kind, startNode(r) = c AS outgoing, other
ORDER BY toLower(other.name), other.id
WITH kind, outgoing, collect(other) AS others
RETURN kind, outgoing, size(others) AS count, [other IN others[..$k] | other {.id, .name}] AS concepts
ORDER BY outgoing DESC, kind <> 'CHD', kind
