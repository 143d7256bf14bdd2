"""A real local Neo4j that umlsim downloads, starts and stops."""

from umlsim_cypher.managed.jars import NEO4J, Distribution
from umlsim_cypher.managed.server import ManagedServer, Running

__all__ = ["NEO4J", "Distribution", "ManagedServer", "Running"]
