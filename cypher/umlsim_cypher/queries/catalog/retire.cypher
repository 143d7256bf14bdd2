MATCH (e:UmlsimEntry {key: $key})
SET e:UmlsimDraft, e.retired = true, e.erased = $erased
REMOVE e:UmlsimEntry, e:$($label)
