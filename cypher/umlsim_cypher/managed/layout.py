"""The files in a managed server's folder."""

from pathlib import Path


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.data = root / "data"
        self.conf = root / "conf" / "neo4j.conf"
        self.log = root / "logs" / "console.log"  # of the latest start only
        self.password = root / "password"
        self.state = root / "state.json"
        self.lock = root / "lock"
        self.marker = f"-Dumlsim.server={root}"  # the argument by which this folder's process is known
