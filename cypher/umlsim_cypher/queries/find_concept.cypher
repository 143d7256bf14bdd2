// Concepts whose terms have all the words of a text, or start with them. Exact terms come first.
// Only the first 150 characters are sought, which keeps the search within Lucene's limit.
// Parameters: taxonomy, text.
MATCH (t:Taxonomy:UmlsimEntry {name: $taxonomy})
WITH t, toLower(trim($text)) AS text, split('+-&|!(){}[]^"~*?:\\/<>=,;\t\r\n', '') AS signs
WITH t, text, split(reduce(plain = left(text, 150), sign IN signs | replace(plain, sign, ' ')), ' ') AS words
WITH t, text, [word IN words WHERE word =~ '.*[\\p{L}\\p{N}].*' | ' +(' + word + ' ' + word + '*)'] AS clauses
WHERE clauses <> []
CALL db.index.fulltext.queryNodes('concept_terms', reduce(q = '+load:' + t.load, one IN clauses | q + one))
YIELD node AS c
WITH text, c, c[coalesce(t.storedAs, t.name) + '.depth'] AS depth WHERE depth IS NOT NULL
RETURN c.id AS id, c.name AS name, depth
ORDER BY toLower(c.name) <> text, none(term IN c.synonyms WHERE toLower(term) = text),
         NOT toLower(c.name) CONTAINS text, size(name), id
LIMIT 20
