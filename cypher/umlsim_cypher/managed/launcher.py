"""Preparing a folder for Neo4j and starting it there."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path

from umlsim_common import atomic, memory
from umlsim_cypher.managed import java, processes, settings
from umlsim_cypher.managed.browser_jar import BrowserJar
from umlsim_cypher.managed.class_archive import ClassArchive
from umlsim_cypher.managed.jars import Distribution
from umlsim_cypher.managed.layout import Layout


class Launcher:
    def __init__(self, layout: Layout, distribution: Distribution) -> None:
        self._layout = layout
        self._distribution = distribution
        self._browser = BrowserJar(distribution)
        self._class_path = os.pathsep.join(map(str, [self._browser.file, distribution.lib / "*"]))
        self.class_archive = ClassArchive(distribution.folder, self._class_path, layout.class_recording)

    def launch(self, preferred_ports: tuple[int, int], repair: bool) -> tuple[int, int, int]:
        """Start the server without waiting for it. Returns its process id, Bolt port and HTTP port."""
        layout = self._layout
        sizes = settings.Memory.for_machine(memory.total())
        self._distribution.fetch()
        self._browser.pack()
        for folder in (layout.conf.parent, layout.log.parent, layout.root / "web"):  # Browser needs `web`
            folder.mkdir(exist_ok=True)
        archive_options = self.class_archive.options()
        ports = settings.free_ports(preferred_ports)
        conf = settings.neo4j_conf(sizes, *ports)
        if repair:
            conf += f"{settings.CUT_DAMAGED_LOG}\n"
        atomic.write_text(layout.conf, conf, atomic.PRIVATE)
        if layout.debug_log.exists():  # so that an earlier failure is not reported as this start's
            layout.debug_log.replace(layout.debug_log.with_name("debug.previous.log"))
        self._set_password()
        pid = java.spawn(
            f"{processes.MARKER}{layout.root}",
            *settings.java_options(sizes),
            *archive_options,
            *("-cp", self._class_path, self._distribution.main_class),
            "--console-mode",  # which sends the log to standard output
            f"--home-dir={layout.root}",
            f"--config-dir={layout.conf.parent}",
            folder=layout.root,
            log=layout.log,
        )
        return pid, *ports

    def admin(self, *arguments: str, home: Path | None = None) -> None:
        """Run neo4j-admin on this folder's data, or on that of another Neo4j home."""
        home = home or self._layout.root
        self._run_admin(["-XX:TieredStopAtLevel=1"], arguments, home, folder=home)

    def import_files(self, folder: Path, options: Sequence[str], home: Path) -> None:
        """Build a database in another Neo4j home. The options name files in the folder."""
        sizes = settings.Memory.for_machine(memory.total())
        (home / "conf").mkdir()
        (home / "conf" / "neo4j.conf").write_text(settings.IMPORTER_CONF, encoding="utf-8")
        java_options = [*settings.java_options(sizes), f"-Xms{sizes.heap // 2}m"]
        self._run_admin(java_options, ["database", "import", "full", *options], home, folder)

    def _run_admin(self, java_options: list[str], arguments: Sequence[str], home: Path, folder: Path) -> None:
        self._distribution.fetch()
        java.run(
            *java_options,
            *("-cp", self._class_path, "org.neo4j.cli.AdminTool", *arguments),
            folder=folder,
            NEO4J_HOME=str(home),
            NEO4J_CONF=str(home / "conf"),
        )

    def _set_password(self) -> None:
        """Give a new database its password before it first starts, so that the default one never works."""
        layout = self._layout
        if (layout.data / "databases" / "system").exists():
            return
        if not (layout.password.exists() and layout.read_password()):  # a restore keeps the old one
            atomic.write_text(layout.password, secrets.token_hex(16), atomic.PRIVATE)
        self.admin("dbms", "set-initial-password", f"@{layout.password.name}")  # @ reads it from the file
