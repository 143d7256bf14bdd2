MATCH (e:UmlsimEntry) WHERE e.kind IN $kinds
RETURN properties(e) AS entry ORDER BY e.created
