// How many of a vocabulary's concepts have a label or a property that umlsim did not give them.
MATCH (c:UmlsimConcept {load: $load}) WHERE c.id IS NOT NULL
  AND (any(label IN labels(c) WHERE NOT (label = 'Concept' OR label STARTS WITH 'Umlsim'))
       OR any(key IN keys(c) WHERE NOT key IN $keys))
RETURN count(c) AS concepts
