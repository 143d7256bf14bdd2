MATCH (old)-[b:UMLSIM_BECOMES {from: $load}]->()
WITH old LIMIT $limit
RETURN collect(elementId(old)) AS nodes
