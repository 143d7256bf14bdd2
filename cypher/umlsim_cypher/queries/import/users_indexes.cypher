// A constraint is listed too, since each has an index.
SHOW INDEXES YIELD name, type
WHERE type <> 'LOOKUP' AND NOT name IN ['umlsim_store', 'umlsim_concept', 'umlsim_concept_id',
  'umlsim_concept_name', 'concept_terms', 'umlsim_set', 'umlsim_set_id']
RETURN name
