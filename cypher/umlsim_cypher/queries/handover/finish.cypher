// Moves the labels and properties of nodes whose relationships have all moved.
UNWIND $nodes AS node
MATCH (old) WHERE elementId(old) = node
MATCH (old)-[b:UMLSIM_BECOMES {from: $load}]->(new)
WITH old, b, new, b.labels AS labels, [key IN b.keys | [key, old[key]]] AS properties
DELETE b
FOREACH (label IN labels | REMOVE old:$(label))
FOREACH (property IN properties | REMOVE old[property[0]])
FOREACH (property IN properties | SET new[property[0]] = property[1])
FOREACH (label IN labels | SET new:$(label))
