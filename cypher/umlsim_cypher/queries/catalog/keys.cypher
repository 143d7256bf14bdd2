// Changes whenever anything that the taxonomy's scores depend on does, or moves.
MATCH (e:UmlsimEntry {taxonomy: $taxonomy}) WHERE e.kind IN $kinds
RETURN collect([e.key, coalesce(e.storedAs, e.name)]) AS stored
