// Constraints and the full-text index are on private labels, so a user's own Concept nodes cannot break them.
CREATE CONSTRAINT umlsim_concept IF NOT EXISTS FOR (c:UmlsimConcept) REQUIRE (c.load, c.id) IS UNIQUE;
CREATE INDEX umlsim_concept_id IF NOT EXISTS FOR (c:Concept) ON (c.id);
CREATE INDEX umlsim_concept_name IF NOT EXISTS FOR (c:Concept) ON (c.name);
// `load` is indexed so that a search can keep to one vocabulary.
CREATE FULLTEXT INDEX concept_terms IF NOT EXISTS FOR (c:UmlsimConcept) ON EACH [c.name, c.synonyms, c.load]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-no-stop-words'}};
CALL db.awaitIndex('umlsim_concept');
CALL db.awaitIndex('concept_terms');
