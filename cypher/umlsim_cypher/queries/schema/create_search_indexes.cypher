CREATE INDEX umlsim_concept_id IF NOT EXISTS FOR (c:Concept) ON (c.id);
CREATE INDEX umlsim_concept_name IF NOT EXISTS FOR (c:Concept) ON (c.name);
// `load` is indexed so that a search can keep to one vocabulary.
CREATE FULLTEXT INDEX concept_terms IF NOT EXISTS FOR (c:UmlsimConcept) ON EACH [c.name, c.synonyms, c.load]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-no-stop-words'}};
