// A constraint is listed too, since each has an index. The manual reserves these names.
SHOW INDEXES YIELD name, type
WHERE type <> 'LOOKUP' AND NOT name STARTS WITH 'umlsim_' AND name <> 'concept_terms'
RETURN name
