CREATE INDEX umlsim_set IF NOT EXISTS FOR (s:UmlsimSet) ON (s.key, s.id);
CREATE INDEX umlsim_set_id IF NOT EXISTS FOR (s:ConceptSet) ON (s.id);
CALL db.awaitIndex('umlsim_set');
