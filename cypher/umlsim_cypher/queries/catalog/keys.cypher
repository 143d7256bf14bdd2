// A fingerprint that changes when an entry that the taxonomy's scores depend on is added, dropped or renamed.
MATCH (e:UmlsimEntry {taxonomy: $taxonomy}) WHERE e.kind IN $kinds
RETURN collect([e.key, coalesce(e.storedAs, e.name)]) AS stored
