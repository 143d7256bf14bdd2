MATCH (e:UmlsimEntry {key: $key})
REMOVE e.storedAs
