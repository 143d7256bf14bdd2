// Neo4j cannot change a relationship's ends. The old one goes first, as a user's constraint may forbid two.
UNWIND $links AS link
MATCH (a)-[r]->(b) WHERE elementId(r) = link
WITH r, type(r) AS type, properties(r) AS properties,
     coalesce(head([(a)-[:UMLSIM_BECOMES {from: $load}]->(new) | new]), a) AS start,
     coalesce(head([(b)-[:UMLSIM_BECOMES {from: $load}]->(new) | new]), b) AS end
DELETE r
CREATE (start)-[moved:$(type)]->(end)
SET moved = properties
