MATCH (e:UmlsimDraft|UmlsimEntry {key: $key}) DETACH DELETE e
