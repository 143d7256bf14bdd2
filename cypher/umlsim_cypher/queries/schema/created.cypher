MATCH (s:UmlsimStore {id: 1}) SET s.format = $format
