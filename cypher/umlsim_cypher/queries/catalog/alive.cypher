OPTIONAL MATCH (e:UmlsimEntry|UmlsimDraft {key: $key}) WHERE e.retired IS NULL
RETURN e IS NOT NULL AS alive, coalesce(e.storedAs, e.name) AS stored
