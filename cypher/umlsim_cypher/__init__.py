"""All that knows Neo4j: the queries, running them, the schema and the managed server."""
