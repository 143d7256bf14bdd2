MATCH (t:UmlsimEntry {kind: 'taxonomy'}) SET t.chosen = (t.name = $name)
