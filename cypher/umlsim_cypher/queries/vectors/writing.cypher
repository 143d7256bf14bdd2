RETURN EXISTS { (s:UmlsimStore) WHERE s.owner IS NOT NULL AND s.expires >= timestamp() } AS writing
