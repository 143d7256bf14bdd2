// The taxonomies in this database. The other queries take one of their names.
MATCH (t:Taxonomy:UmlsimEntry)
MATCH (v:Vocabulary:UmlsimEntry {load: t.load})
RETURN t.name AS taxonomy, v.name AS vocabulary, v.version AS version, t.concepts AS concepts, t.depth AS levels
ORDER BY taxonomy
