OPTIONAL MATCH (store:UmlsimStore) RETURN max(store.format) AS format
