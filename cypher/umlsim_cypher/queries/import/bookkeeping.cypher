// The lease and the drafts of the change under way, as they are to be in the new database.
// Without a `format`, the next writer knows that the schema is still to be made.
MATCH (n:UmlsimStore|UmlsimDraft)
RETURN labels(n) AS labels, n {.*, format: null, expires: null} AS properties
