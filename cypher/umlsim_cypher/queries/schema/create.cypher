// The constraint is on a private label, so that a user's own Concept nodes cannot break it.
CREATE CONSTRAINT umlsim_concept IF NOT EXISTS FOR (c:UmlsimConcept) REQUIRE (c.load, c.id) IS UNIQUE;
CALL db.awaitIndex('umlsim_concept');
