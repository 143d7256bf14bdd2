// Only look-up reads these, so they are kept in chunks and not as a node each.
CREATE (:UmlsimRetired {load: $load, id: $id, successor: $successor, exact: $exact})
RETURN size($id) AS written
