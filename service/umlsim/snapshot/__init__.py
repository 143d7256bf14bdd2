"""Memory-mapped copies of what Neo4j holds, from which scores are computed."""
