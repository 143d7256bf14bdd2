MATCH (e:UmlsimEntry {key: $key})
SET e:UmlsimDraft, e.retired = true
REMOVE e:UmlsimEntry, e:$($label)
