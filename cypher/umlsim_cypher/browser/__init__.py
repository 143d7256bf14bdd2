"""Neo4j Browser: links that open it with a query ready, and its guide and style."""

from umlsim_cypher.browser.links import browser_link, filled, pair_query

__all__ = ["browser_link", "filled", "pair_query"]
