"""Saved queries with their values written in, and links that open Browser with one."""

import os
import re
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from umlsim_cypher.browser.saved import saved_query
from umlsim_cypher.escaping import Value, literal, unicode_escaped

if TYPE_CHECKING:
    from umlsim_cypher.graph import Graph


def filled(name: str, /, **values: Value) -> str:
    """A saved query without its comments, and with a literal in place of each parameter."""
    return re.sub(r"\$(\w+)", lambda parameter: literal(values[parameter[1]]), saved_query(name).statement)


def pair_query(taxonomy: str, a: str, b: str) -> str:
    """The query that draws two concepts, given by id, with their paths up to every LCS."""
    return filled("lcs_picture", taxonomy=taxonomy, a=a, b=b)


def browser_link(graph: "Graph", query: str | None = None) -> str:
    """Browser's address, with the server, the user and the query filled in. It never holds the password."""
    address, _, own_options = _browser_address(graph).partition("?")
    server = urlsplit(graph.uri)
    user = f"{quote(graph.auth[0], safe='')}@" if graph.auth else ""
    options = {"dbms": f"{server.scheme}://{user}{server.netloc}"}
    if graph.database and not graph.managed:
        options["db"] = graph.database
    options |= parse_qsl(own_options)
    if query:
        # Browser decodes the address before it splits it, so these would cut the query short.
        options |= {"cmd": "edit", "arg": unicode_escaped(query, "[&#%]")}
    return f"{address}?{urlencode(options, quote_via=quote)}"


def _browser_address(graph: "Graph") -> str:
    if graph.managed:
        return f"{graph.managed.start().http_url}/browser/"
    if chosen := os.environ.get("UMLSIM_BROWSER_URL"):
        return chosen
    server = urlsplit(graph.uri)
    host = re.sub(r":\d+$", "", server.netloc)
    if host.endswith(".neo4j.io"):  # Aura
        return f"https://{host}/browser/"
    return f"https://{host}:7473/browser/" if "+s" in server.scheme else f"http://{host}:7474/browser/"
