MATCH (s:UmlsimStore {id: 1})
SET s.touched = timestamp()
WITH s WHERE s.owner = $owner
REMOVE s.owner, s.host, s.pid, s.started, s.expires, s.importer
