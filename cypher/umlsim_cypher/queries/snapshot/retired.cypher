MATCH (r:UmlsimRetired {load: $load}) RETURN r.id AS id, r.successor AS successor, r.exact AS exact
