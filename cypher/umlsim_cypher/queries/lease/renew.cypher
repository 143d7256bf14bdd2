MATCH (s:UmlsimStore {id: 1})
SET s.touched = timestamp()
WITH s WHERE s.owner = $owner
SET s.expires = datetime.realtime().epochMillis + 1000 * $seconds
RETURN s.owner AS owner
