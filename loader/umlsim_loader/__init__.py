"""Reads release files, and writes a vocabulary and its taxonomies to Neo4j."""
