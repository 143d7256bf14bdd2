MATCH (n) WHERE NOT n:UmlsimStore RETURN count(n) AS nodes
