// Tells waiting writers that the server is about to restart.
MATCH (s:UmlsimStore {id: 1}) SET s.importer = s.owner
