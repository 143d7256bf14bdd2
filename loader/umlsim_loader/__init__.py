"""Release files in, a vocabulary and its taxonomies in Neo4j out."""
