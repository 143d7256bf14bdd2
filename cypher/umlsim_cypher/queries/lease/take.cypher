// The first SET takes the node's lock, so that the test after it sees the latest owner.
// A lease that came with an import has no expiry, so its time starts now.
MERGE (s:UmlsimStore {id: 1})
SET s.touched = timestamp()
SET s.expires = coalesce(s.expires, timestamp() + 1000 * $seconds)
WITH s
CALL (s) {
  WITH s WHERE s.owner IS NULL OR s.owner = $dead OR s.expires < timestamp()
  SET s.owner = $owner, s.host = $host, s.pid = $pid, s.started = $started,
      s.expires = timestamp() + 1000 * $seconds
}
RETURN s.owner AS owner, s.host AS host, s.pid AS pid, s.started AS started,
  s.importer = s.owner AS is_importing
