// Changes whenever anything that the taxonomy's scores depend on does.
MATCH (e:UmlsimEntry {taxonomy: $taxonomy}) WHERE e.kind <> 'run'
RETURN collect(e.key) AS keys
