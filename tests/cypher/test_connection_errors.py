"""A connection that fails says why. Small listeners stand in for servers that are old or set up wrongly."""

import socket
import socketserver
import ssl
import struct
import threading
from contextlib import contextmanager, suppress

import pytest
from distributed import Security

from umlsim_common.errors import ServerError
from umlsim_cypher.connecting import check_version
from umlsim_cypher.graph import Graph

HOST = "127.0.0.1"


@contextmanager
def listening(talk):
    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError, struct.error):
                talk(self.request)

    with socketserver.ThreadingTCPServer((HOST, 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"{HOST}:{server.server_address[1]}"
        finally:
            server.shutdown()


def packed(value):
    """Small values in Bolt's PackStream."""
    if isinstance(value, dict):
        return bytes([0xA0 + len(value)]) + b"".join(
            packed(key) + packed(item) for key, item in value.items()
        )
    if isinstance(value, list):
        return bytes([0x90 + len(value)]) + b"".join(map(packed, value))
    if isinstance(value, str):
        return bytes([0xD0, len(value)]) + value.encode()
    return bytes([value])


def bolt(agent, major, minor, **more):
    """Agrees on a version of Bolt, and answers every message with a success that names the server."""

    def talk(client):
        stream = client.makefile("rb")
        if not stream.read(20).startswith(b"\x60\x60\xb0\x17"):
            return
        client.sendall(bytes([0, 0, minor, major]))
        success = b"\xb1\x70" + packed({"server": agent} | more)
        while True:
            while size := struct.unpack(">H", stream.read(2))[0]:
                stream.read(size)
            client.sendall(struct.pack(">H", len(success)) + success + b"\0\0")

    return talk


def refusal(uri):
    with pytest.raises(ServerError) as raised:
        Graph(uri, ("neo4j", "invented"))
    assert "\n" not in str(raised.value)
    return str(raised.value)


def test_an_old_server_is_refused_by_name():
    with listening(bolt("Neo4j/5.20.0", 5, 4)) as address:
        assert "is version 5.20.0. umlsim needs 5.26 or later" in refusal(f"bolt://{address}")
    with listening(bolt("Neo4j/4.4.30", 4, 4)) as address:
        assert "is too old. umlsim needs 5.26 or later" in refusal(f"bolt://{address}")


def test_an_advertised_address_that_cannot_be_reached_is_named():
    with socket.socket() as closed:
        closed.bind((HOST, 0))
        advertised = [f"{HOST}:{closed.getsockname()[1]}"]
        servers = [{"addresses": advertised, "role": role} for role in ("ROUTE", "READ", "WRITE")]
        table = {"ttl": 100, "db": "neo4j", "servers": servers}
        with listening(bolt("Neo4j/5.26.0", 5, 4, rt=table)) as address:
            message = refusal(f"neo4j://{address}")
    assert "routing failed" in message
    assert f"bolt://{address}" in message


def test_browsers_port_is_named():
    def http(client):
        client.recv(20)
        client.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with listening(http) as address:
        assert "serves HTTP" in refusal(f"bolt://{address}")


@pytest.mark.parametrize("agent", ["Neo4j/5.26.0", "Neo4j/5.27-aura", "Neo4j/2025.01.0", "Neo4j/dev"])
def test_newer_and_unnumbered_servers_are_accepted(agent):
    assert check_version("bolt://host", agent) is None


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_self_signed_certificate_is_named(scheme, tmp_path):
    security = Security.temporary()
    (tmp_path / "pem").write_text(security.tls_scheduler_key + security.tls_scheduler_cert)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "pem")
    with listening(lambda client: context.wrap_socket(client, server_side=True)) as address:
        message = refusal(f"{scheme}+s://{address}")
    assert "certificate" in message
    assert "signed" in message
    assert "running" not in message


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_tls_to_a_plain_server_is_named(scheme):
    with listening(bolt("Neo4j/5.26.0", 5, 4)) as address:
        assert "TLS handshake" in refusal(f"{scheme}+s://{address}")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_server_that_hangs_up_may_want_tls(scheme):
    with listening(lambda client: client.recv(20)) as address:
        assert "+s://" in refusal(f"{scheme}://{address}")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_only_a_closed_port_asks_whether_it_is_running(scheme):
    with socket.socket() as closed:
        closed.bind((HOST, 0))
        assert "Is it running there?" in refusal(f"{scheme}://{HOST}:{closed.getsockname()[1]}")
