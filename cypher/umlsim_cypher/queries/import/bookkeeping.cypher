// The lease and the drafts of the change under way, as they are to be in the new database.
// Without a `format`, the next writer knows that the schema is still to be made.
MATCH (n:UmlsimStore|UmlsimDraft)
RETURN labels(n) AS labels,
  CASE WHEN n:UmlsimStore THEN n {.*, format: null, expires: timestamp() + 1000 * $seconds}
       ELSE properties(n) END AS properties
