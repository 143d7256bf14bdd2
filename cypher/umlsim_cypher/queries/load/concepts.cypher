// `number` is the concept's place among the load's ids. `termSources` lines up with the name and synonyms.
// `$keys` name its depths in each taxonomy.
UNWIND range(0, size($id) - 1) AS i
CREATE (c:Concept:UmlsimConcept {
  number: $number[i], id: $id[i], load: $load, vocabulary: $vocabulary, name: $name[i],
  synonyms: $synonyms[i], termSources: $termSources[i], semanticTypes: $semanticTypes[i],
  codes: $codes[i], minorCodes: $minorCodes[i], treeNumbers: $treeNumbers[i]
})
FOREACH (k IN [k IN range(0, size($keys) - 1) WHERE $values[k][i] IS NOT NULL] | SET c[$keys[k]] = $values[k][i])
RETURN collect(elementId(c)) AS nodes, count(*) AS written
