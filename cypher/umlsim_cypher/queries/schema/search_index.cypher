SHOW FULLTEXT INDEXES YIELD name, state WHERE name = 'concept_terms' AND state = 'ONLINE' RETURN name
