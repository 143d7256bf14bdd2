// Whether the database holds nothing but the lease and drafts.
RETURN NOT EXISTS { (n) WHERE NOT labels(n) IN [['UmlsimStore'], ['UmlsimDraft']] }
  AND NOT EXISTS { ()-->() } AS empty
