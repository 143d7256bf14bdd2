// umlsim links nothing to an entry's own node, so every relationship there is a user's.
MATCH (e:UmlsimEntry)-[r]-() WHERE e.key IN $keys
RETURN count(DISTINCT r) AS links
