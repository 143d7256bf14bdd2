// A restored database keeps its own id, so the server's id and the database's name are used.
CALL dbms.info() YIELD id AS server
CALL db.info() YIELD name
RETURN server, name
