"""Diagnosing connection failures. The driver buries the cause deep in a chain of exceptions."""

import re
import socket
import ssl
from collections.abc import Iterator

from neo4j import exceptions

from umlsim_common.errors import ServerError

OLDEST_VERSION = 5, 26
_NEEDED = "umlsim needs {}.{} or later.".format(*OLDEST_VERSION)


def check_version(uri: str, agent: str) -> None:
    """Refuse an old server, given its agent string, such as `Neo4j/5.20.0`."""
    version = re.match(r"Neo4j/((\d+)\.(\d+)\S*)", agent)
    if version and (int(version[2]), int(version[3])) < OLDEST_VERSION:
        raise ServerError(f"Neo4j at {uri} is version {version[1]}. {_NEEDED}")


def why_unreachable(uri: str, error: exceptions.DriverError) -> str:
    """One line that names the cause of a failed connection, and what to try."""
    if isinstance(error, exceptions.ConfigurationError):  # its protocol lacks what the driver asks for
        return f"Neo4j at {uri} is too old. {_NEEDED}"
    causes = list(_causes(error))
    messages = " ".join(map(str, causes))
    plain_scheme = uri.partition(":")[0].partition("+")[0]
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"Neo4j at {uri} has a TLS certificate that is not trusted: {cause.verify_message}. "
                "Name its authority's certificate in SSL_CERT_FILE, "
                f"or use {plain_scheme}+ssc:// to accept it unchecked."
            )
        if isinstance(cause, socket.gaierror):
            return f"Neo4j at {uri} cannot be reached: the host's name is unknown."
    if any(type(cause).__name__ == "BoltSecurityError" for cause in causes):  # a class that is not public
        return f"Neo4j at {uri} failed the TLS handshake. If it does not use TLS, use {plain_scheme}://."
    if "looks like HTTP" in messages:
        return f"The port of {uri} serves HTTP. Give Neo4j's Bolt port, which is usually 7687."
    if "handshake" in messages:
        return f"Neo4j at {uri} gave no answer in Bolt. If it requires TLS, use {plain_scheme}+s://."
    first_contact_failed = any(isinstance(cause, OSError) for cause in causes) and "routing" in str(error)
    if plain_scheme == "neo4j" and not first_contact_failed and re.search(r"(?i)routing|towards", messages):
        return (
            f"Neo4j at {uri} answers, but routing failed: the addresses that it advertises cannot be "
            f"reached from here. Connect directly, with {uri.replace('neo4j', 'bolt', 1)}."
        )
    return f"Neo4j at {uri} cannot be reached. Is it running there?"


def _causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            yield from _causes(member)
    if error.__cause__:
        yield from _causes(error.__cause__)
