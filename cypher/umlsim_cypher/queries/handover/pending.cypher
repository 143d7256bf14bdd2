MATCH (old)-[b:UMLSIM_BECOMES {from: $load}]->()
WITH old, b LIMIT $limit
RETURN collect(elementId(old)) AS nodes, min(b.skipped) AS skipped
