// The lists that the importer's CSV cannot express. The import chose each node's id.
UNWIND range(0, size($node) - 1) AS i
MATCH (n) WHERE id(n) = $node[i]
SET n[$key] = $list[i]
RETURN count(*) AS written
