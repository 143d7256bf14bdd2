// Says which new node takes over from an old one, and which of its labels and properties.
UNWIND $moves AS move
MATCH (old) WHERE elementId(old) = move.old
MATCH (new) WHERE elementId(new) = move.new
CREATE (old)-[:UMLSIM_BECOMES {from: $from, to: $to, skipped: $skipped, labels: move.labels, keys: move.keys}]->(new)
RETURN count(*) AS written
