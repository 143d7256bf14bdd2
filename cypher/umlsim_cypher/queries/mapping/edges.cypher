UNWIND range(0, size($start) - 1) AS i
MATCH (a) WHERE elementId(a) = $start[i]
MATCH (b) WHERE elementId(b) = $end[i]
CREATE (a)-[:MAPS_TO {run: $run, predicate: $predicate[i], confidence: $confidence[i],
                      justification: $justification[i], comment: $comment[i]}]->(b)
RETURN count(*) AS written
