// The labels and property keys that umlsim did not give to these nodes.
UNWIND $nodes AS node
MATCH (n) WHERE elementId(n) = node
WITH node, n, head([label IN labels(n) WHERE label IN keys($standard)]) AS private
WITH node, n, $standard[CASE WHEN private = 'UmlsimEntry' THEN n.kind ELSE private END] AS standard
WITH node, [label IN labels(n) WHERE NOT (label STARTS WITH 'Umlsim' OR label = standard.label)] AS labels,
     [key IN keys(n) WHERE NOT key IN standard.keys] AS keys
WHERE labels <> [] OR keys <> []
RETURN node, labels, keys
