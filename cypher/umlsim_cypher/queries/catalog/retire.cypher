// A draft is named after where its data lies.
MATCH (e:UmlsimEntry {key: $key})
SET e:UmlsimDraft, e.retired = true, e.name = coalesce(e.storedAs, e.name)
REMOVE e:UmlsimEntry, e:$($label), e.storedAs
