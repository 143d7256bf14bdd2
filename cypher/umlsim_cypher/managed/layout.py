"""The files in a managed server's folder."""

from pathlib import Path

from umlsim_common.errors import ServerError

LOST_PASSWORD = "Write the current one there, or set a new one as docs/server.md says."


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.data = root / "data"
        self.data_before_restore = root / "data-before-restore"  # kept until restored or imported data opens
        self.staging = root / "staging"  # of a backup, restore or import, and of no use after it
        self.conf = root / "conf" / "neo4j.conf"
        self.log = root / "logs" / "console.log"  # of the latest start only
        self.debug_log = root / "logs" / "debug.log"  # of the latest start only
        self.transaction_logs = self.data / "transactions"
        self.password = root / "password"
        self.identity = root / "identity.json"
        self.state = root / "state.json"
        self.lock = root / "lock"
        self.class_recording = root / "classes.jsa"

    def read_password(self) -> str:
        try:
            return self.password.read_text(encoding="utf-8-sig").strip()
        except OSError as error:
            raise ServerError(
                f"Cannot read Neo4j's password from {self.password}: {error.strerror}. {LOST_PASSWORD}"
            ) from error
