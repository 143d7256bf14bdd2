// The first SET takes the node's lock, so that the test after it sees the latest owner.
MERGE (s:UmlsimStore {id: 1})
SET s.touched = timestamp()
WITH s
CALL (s) {
  WITH s WHERE s.owner IS NULL OR s.owner = $dead OR s.expires < timestamp()
  SET s.owner = $owner, s.host = $host, s.pid = $pid, s.started = $started,
      s.expires = timestamp() + 1000 * $seconds
}
RETURN s.owner AS owner, s.host AS host, s.pid AS pid, s.started AS started
