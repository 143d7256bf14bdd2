// `number` is the concept's place among the load's ids. `termSources` lines up with the name and synonyms.
UNWIND range(0, size($id) - 1) AS i
CREATE (c:Concept:UmlsimConcept {
  number: $number[i], id: $id[i], load: $load, vocabulary: $vocabulary, name: $name[i],
  synonyms: $synonyms[i], termSources: $term_sources[i], semanticTypes: $semantic_types[i],
  codes: $codes[i], minorCodes: $minor_codes[i], treeNumbers: $tree_numbers[i]
})
RETURN collect(elementId(c)) AS nodes, count(*) AS written
