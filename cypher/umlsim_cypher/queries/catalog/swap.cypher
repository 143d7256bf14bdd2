// The entry switches to the copy under its own name. The draft takes over the temporary data, to be deleted.
MATCH (e:UmlsimEntry {key: $key}), (draft:UmlsimDraft {key: $draft})
SET draft.name = e.storedAs
REMOVE e.storedAs
