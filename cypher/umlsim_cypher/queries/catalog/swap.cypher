// The entry takes the copy that was made under its own name, and the draft takes the data that it leaves.
MATCH (e:UmlsimEntry {key: $key}), (draft:UmlsimDraft {key: $draft})
SET draft.name = e.storedAs
REMOVE e.storedAs
