// A draft's name is the name that its data is stored under.
MATCH (e:UmlsimEntry {key: $key})
SET e:UmlsimDraft, e.retired = true, e.name = coalesce(e.storedAs, e.name)
REMOVE e:UmlsimEntry, e:$($label), e.storedAs
