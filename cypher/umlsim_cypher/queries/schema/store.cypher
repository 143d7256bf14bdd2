// Makes the node that holds the writers' lease unique.
CREATE CONSTRAINT umlsim_store IF NOT EXISTS FOR (s:UmlsimStore) REQUIRE s.id IS UNIQUE
