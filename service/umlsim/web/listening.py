"""Binding a port, and serving on it."""

import ipaddress
import os
import signal
import socket
from typing import TYPE_CHECKING

from umlsim_common.errors import InputError
from umlsim_common.progress import note

if TYPE_CHECKING:
    from umlsim.client.database import Database

LOOPBACK_NAMES = {"localhost", "127.0.0.1", "[::1]"}
SHUTDOWN_SECONDS = 3


class Listener:
    """Binds the port first, so that a bad address is refused before Neo4j is started."""

    def __init__(self, host: str, port: int, token: str) -> None:
        if not (token.isascii() and token.isprintable()):
            raise InputError("UMLSIM_TOKEN may hold only printable ASCII, because it travels in a header.")
        try:
            found = socket.getaddrinfo(host or "0.0.0.0", port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise InputError(f"{host!r} is not an address of this machine.") from error
        family, *_, address = min(found)  # IPv4, where a name has both
        ip = ipaddress.ip_address(address[0])
        if not ip.is_loopback and not token:
            raise InputError(
                f"Other machines can reach {ip}. Set UMLSIM_TOKEN to a secret that they must send."
            )
        try:
            self._socket = socket.create_server(address, family=family)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
            raise InputError(
                f"Cannot listen on {ip}, port {port}: {cause}. Try another --port or --host."
            ) from error
        name = "localhost" if ip.is_unspecified else f"[{ip}]" if ip.version == 6 else str(ip)
        self._token = token
        self._hosts = LOOPBACK_NAMES | {name, host.lower()} if ip.is_loopback else None
        self.url = f"http://{name}:{self._socket.getsockname()[1]}/"

    def close(self) -> None:
        self._socket.close()

    def serve(self, db: "Database", taxonomy: str | None) -> None:
        import uvicorn

        from umlsim.web.app import create_app
        from umlsim.web.service import Service

        service = Service(db, taxonomy)
        config = uvicorn.Config(
            create_app(service, self._hosts, self._token),
            log_level="warning",
            access_log=False,  # URLs contain what users look up.
            server_header=False,
            ws="none",
            lifespan="off",
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        # Uvicorn shuts down and raises the signal again. KeyboardInterrupt would then wait for busy threads.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        service.warm_up()
        note(f"The explorer is at {self.url} and the API under {self.url}api/. Press Ctrl-C to stop.")
        uvicorn.Server(config).run([self._socket])
