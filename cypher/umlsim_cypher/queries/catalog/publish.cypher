MATCH (e:UmlsimDraft {key: $entry.key})
SET e = $entry, e:UmlsimEntry, e:$($label)
REMOVE e:UmlsimDraft
