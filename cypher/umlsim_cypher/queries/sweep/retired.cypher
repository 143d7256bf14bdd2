// One such node holds a whole batch of ids.
MATCH (r:UmlsimRetired {load: $load}) WITH r LIMIT $limit
DETACH DELETE r
RETURN CASE WHEN count(*) > 0 THEN $after END AS last
