// One such node holds a whole batch of ids, so a page is one node.
MATCH (r:UmlsimRetired {load: $load}) WITH r LIMIT 1
DETACH DELETE r
RETURN CASE WHEN count(*) > 0 THEN $after END AS last
