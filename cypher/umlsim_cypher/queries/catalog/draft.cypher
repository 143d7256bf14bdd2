CREATE (e:UmlsimDraft) SET e = $entry
