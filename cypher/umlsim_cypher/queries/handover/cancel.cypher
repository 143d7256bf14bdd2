MATCH ()-[b:UMLSIM_BECOMES {to: $load}]->()
WITH b LIMIT $limit
DELETE b
RETURN CASE WHEN count(*) = $limit THEN $after END AS last
