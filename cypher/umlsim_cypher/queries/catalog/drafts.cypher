// Vocabularies come first: the drafts made from one are swept with its concepts.
MATCH (e:UmlsimDraft) RETURN properties(e) AS entry ORDER BY e.kind <> 'vocabulary'
