SHOW INDEXES YIELD name, state
WHERE state = 'FAILED' AND name IN ['umlsim_concept_id', 'umlsim_concept_name', 'concept_terms']
RETURN name
