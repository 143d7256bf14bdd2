MERGE (c:UmlsimConcept {load: $load, id: $id})
ON CREATE SET c:Concept, c.number = $number, c.vocabulary = $vocabulary, c.name = $name,
  c.synonyms = [], c.termSources = [''], c.semanticTypes = [], c.codes = []
