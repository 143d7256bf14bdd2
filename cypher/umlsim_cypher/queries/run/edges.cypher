UNWIND range(0, size($starts) - 1) AS i
MATCH (a) WHERE elementId(a) = $starts[i]
UNWIND range($offsets[i], $offsets[i + 1] - 1) AS j
MATCH (b) WHERE elementId(b) = $ends[j]
CREATE (a)-[:SIMILAR_TO {
  run: $run, measure: $measure, score: $score[j], previous: $previous[j], lcs: $lcs[j], rank: $rank[j]
}]->(b)
RETURN count(*) AS written
