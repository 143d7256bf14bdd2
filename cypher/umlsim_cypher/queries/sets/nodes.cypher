// `unlinked` keeps, as JSON, the members that name no single concept of this release.
UNWIND range(0, size($id) - 1) AS i
CREATE (s:ConceptSet:UmlsimSet {key: $key, collection: $collection, taxonomy: $taxonomy,
                                number: $number[i], id: $id[i], name: $name[i], unlinked: $unlinked[i]})
RETURN collect(elementId(s)) AS nodes
