// umlsim links nothing to an entry's own node, so every relationship there is a user's.
// One between two of these nodes is counted at its start. DISTINCT would hold them all in memory.
MATCH (e:UmlsimEntry)-[r]-(other) WHERE e.key IN $keys
  AND (startNode(r) = e OR NOT (other:UmlsimEntry AND other.key IN $keys))
RETURN count(*) AS links
