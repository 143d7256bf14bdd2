MATCH (e:UmlsimEntry) WHERE e.load = $load OR $load IN e.needs
RETURN collect(DISTINCT e.kind) AS kinds
