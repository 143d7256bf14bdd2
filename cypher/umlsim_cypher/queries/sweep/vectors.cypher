MATCH (e:UmlsimEmbedding {key: $key}) WITH e LIMIT 10000
DETACH DELETE e
RETURN CASE WHEN count(*) > 0 THEN $after END AS last
