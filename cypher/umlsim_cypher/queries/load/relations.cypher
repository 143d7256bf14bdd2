// Nodes and relation kinds are dictionary-encoded: each is sent once, and the rows index into them.
UNWIND range(0, size($starts) - 1) AS i
MATCH (a) WHERE elementId(a) = $starts[i]
UNWIND range($offsets[i], $offsets[i + 1] - 1) AS j
MATCH (b) WHERE elementId(b) = $ends[j]
WITH a, b, $kinds[$kind[j]] AS kind
CREATE (a)-[:RELATED_TO {rel: kind[0], rela: kind[1], source: kind[2], suppressed: kind[3]}]->(b)
RETURN count(*) AS written
