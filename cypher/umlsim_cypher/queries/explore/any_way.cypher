// The ids on a shortest path that may go up and down any number of times.
MATCH (a:UmlsimConcept {load: $load, id: $a}), (b:UmlsimConcept {load: $load, id: $b})
MATCH way = shortestPath((a)-[:IS_A*0..]-(b)) WHERE all(r IN relationships(way) WHERE r.taxonomy = $taxonomy)
RETURN [one IN nodes(way) | one.id] AS ids
