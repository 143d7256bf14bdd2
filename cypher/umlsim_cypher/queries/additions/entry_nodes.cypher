MATCH (e:UmlsimEntry|UmlsimDraft) WHERE e.key IN $keys
RETURN collect([elementId(e), 'entry', '', e.key]) AS nodes
