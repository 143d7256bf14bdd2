"""How the server is set up: its memory, its ports and its neo4j.conf."""

import os
import re
import socket
import sys
from contextlib import ExitStack
from dataclasses import dataclass

from umlsim_common.errors import InputError
from umlsim_cypher.browser import guide

HOST = "127.0.0.1"
USUAL_PORTS = 7687, 7474  # Bolt, HTTP
ANY_PORTS = 0, 0
CUT_DAMAGED_LOG = "internal.dbms.tx_log.fail_on_corrupted_log_files=false"
IMPORTER_CONF = "db.relationship_grouping_threshold=10\n"
"""A node with more edges has them grouped by type, so that a walk up IS_A does not read the others."""


@dataclass(frozen=True)
class Memory:
    """Upper limits in MiB. The server takes memory only as it needs it."""

    heap: int
    page_cache: int

    @classmethod
    def for_machine(cls, total_bytes: int) -> "Memory":
        """Capped so that the server and a load of the whole UMLS fit in 8 GB together."""
        total = total_bytes >> 20
        return cls(
            heap=_mebibytes_from_environment("UMLSIM_HEAP", least=256) or min(max(total // 4, 512), 2048),
            page_cache=_mebibytes_from_environment("UMLSIM_PAGE_CACHE", least=16)
            or min(total * 3 // 10, 1900),
        )


def _mebibytes_from_environment(variable: str, least: int) -> int | None:
    text = os.environ.get(variable, "").strip()
    if not text:
        return None
    size = re.fullmatch(r"(\d+(?:\.\d+)?) *([mg])(?:i?b)?", text.lower())
    mebibytes = int(float(size[1]) * (1024 if size[2] == "g" else 1)) if size else 0
    if mebibytes < least:
        raise InputError(f"{variable} is {text!r}. Give a size of at least {least}m, such as 800m or 4g.")
    return mebibytes


def free_ports(preferred: tuple[int, int]) -> tuple[int, int]:
    """Each preferred port if it is free now, and else one that the system picks."""
    with ExitStack() as held:

        def claim(port: int) -> int:
            try:
                listener = socket.create_server((HOST, 0 if _is_listening(port) else port))
            except OSError:
                listener = socket.create_server((HOST, 0))
            return int(held.enter_context(listener).getsockname()[1])

        return claim(preferred[0]), claim(preferred[1])


def _is_listening(port: int) -> bool:
    """Try to connect: macOS and Windows let us bind a port that another program serves on all addresses."""
    if not port:
        return False
    with socket.socket() as probe:
        probe.settimeout(0.2)
        return probe.connect_ex((HOST, port)) == 0


def java_options(memory: Memory) -> list[str]:
    return [
        "-Xms256m",
        f"-Xmx{memory.heap}m",
        "-XX:+UnlockExperimentalVMOptions",
        # With few cores, compiling competes with the work. Less inlining makes it cheaper.
        "-XX:MaxInlineLevel=9",
        "-XX:InlineSmallCode=1000",
        "-XX:FreqInlineSize=200",
        "-XX:+TrustFinalNonStaticFields",
        "-Dio.netty.tryReflectionSetAccessible=true",
        "-Djdk.nio.maxCachedBufferSize=1024",
        "-Dlog4j2.disable.jmx=true",
        *(["-XX:+UseTransparentHugePages"] if sys.platform == "linux" else []),
    ]


def neo4j_conf(memory: Memory, bolt_port: int, http_port: int) -> str:
    # Without this policy, Browser asks outside hosts for scripts and fonts.
    loopback = " ".join(f"{scheme}://{host}:*" for scheme in ("ws", "http") for host in (HOST, "localhost"))
    policy = (
        "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; "
        f"font-src 'self' data:; worker-src 'self' blob:; connect-src 'self' {loopback}; "
        "object-src 'none'; frame-ancestors 'none'"
    )
    settings = {
        "server.default_listen_address": HOST,
        "server.default_advertised_address": HOST,
        "server.bolt.listen_address": f":{bolt_port}",
        "server.bolt.advertised_address": f":{bolt_port}",
        "server.http.listen_address": f":{http_port}",
        "server.http.advertised_address": f":{http_port}",
        "dbms.security.http_static_content_security_policy_header": policy,
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "server.bolt.telemetry.enabled": "false",
        "server.memory.pagecache.size": f"{memory.page_cache}m",
        # Recovery after a crash replays everything since the last checkpoint.
        "db.checkpoint.interval.time": "30s",
        "db.checkpoint.iops.limit": "-1",
        # Preallocate the log, so that a full disk rarely interrupts a write to it.
        "db.tx_log.preallocate": "true",
        "db.tx_log.rotation.size": "16m",
        # Otherwise one failed preallocation would leave the database read-only until a restart.
        "internal.dbms.readonly.failover": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
        **guide.settings(HOST, http_port),
    }
    lines = [f"{name}={value}\n" for name, value in settings.items()]
    return "".join(["# umlsim rewrites this file at every start.\n", *lines])
