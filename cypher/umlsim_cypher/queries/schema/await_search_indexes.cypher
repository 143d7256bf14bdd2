// Wait for up to a day. The other two may not exist, if a user's own index or constraint does their job.
CALL db.awaitIndex('concept_terms', 86400);
