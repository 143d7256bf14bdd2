UNWIND $nodes AS one
MATCH (n) WHERE elementId(n) = one.node
RETURN collect([key IN one.keys | n[key]]) AS values
