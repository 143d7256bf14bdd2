// Neo4j warns of a query that uses a name that it has never seen. The saved queries use these before any data does.
CALL () {
  UNWIND ['Run', 'Vectors', 'UmlsimEmbedding', 'SetCollection', 'UmlsimSet'] AS name
  CALL db.createLabel(name)
}
CALL () {
  UNWIND ['SIMILAR_TO', 'EMBEDDED_AS', 'HAS_MEMBER'] AS name
  CALL db.createRelationshipType(name)
}
UNWIND ['storedAs', 'treeNumbers', 'hasTreeNumbers', 'rela', 'suppressed', 'run', 'measure',
        'score', 'rank', 'index', 'vector', 'excluded'] AS name
CALL db.createProperty(name)
