// For each [concept, ancestor] of $ends, the ids on a shortest way up.
UNWIND $ends AS ends
MATCH (c:UmlsimConcept {load: $load, id: ends[0]}), (s:UmlsimConcept {load: $load, id: ends[1]})
MATCH up = shortestPath((c)-[:IS_A*0..]->(s)) WHERE all(r IN relationships(up) WHERE r.taxonomy = $taxonomy)
RETURN [one IN nodes(up) | one.id] AS ids
