UNWIND range(0, size($starts) - 1) AS i
MATCH (s) WHERE elementId(s) = $starts[i]
UNWIND range($offsets[i], $offsets[i + 1] - 1) AS j
MATCH (c) WHERE elementId(c) = $ends[j]
CREATE (s)-[:HAS_MEMBER {frequency: $frequency[j], cases: $cases[j], excluded: $excluded[j]}]->(c)
RETURN count(*) AS written
