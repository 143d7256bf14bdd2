UNWIND range(0, size($concept) - 1) AS i
MATCH (c) WHERE elementId(c) = $concept[i]
CREATE (c)-[:DEFINED_AS]->(:Definition:UmlsimDefinition {text: $text[i], source: $source[i], place: $place[i]})
RETURN count(*) AS written
