UNWIND range(0, size($node) - 1) AS i
MATCH (c) WHERE elementId(c) = $node[i]
CREATE (c)-[:DEFINED_AS]->(:Definition:UmlsimDefinition {text: $text[i], source: $source[i], place: $place[i]})
RETURN count(*) AS written
