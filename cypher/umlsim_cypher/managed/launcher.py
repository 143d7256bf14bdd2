"""Preparing a folder for Neo4j and starting it there."""

import secrets

from umlsim_cypher.managed import java, settings
from umlsim_cypher.managed.class_archive import ClassArchive
from umlsim_cypher.managed.files import write_private
from umlsim_cypher.managed.jars import Distribution
from umlsim_cypher.managed.layout import Layout


class Launcher:
    def __init__(self, layout: Layout, distribution: Distribution) -> None:
        self._layout = layout
        self._distribution = distribution
        self._class_path = str(distribution.lib / "*")
        self.class_archive = ClassArchive(distribution.folder, self._class_path, layout.class_recording)

    def launch(self, preferred_ports: tuple[int, int]) -> tuple[int, int, int]:
        """Start the server without waiting for it. Returns its process id, Bolt port and HTTP port."""
        layout = self._layout
        memory = settings.Memory.for_machine(java.usable_memory())
        self._distribution.fetch()
        for folder in (layout.conf.parent, layout.log.parent, layout.root / "web"):  # Browser needs `web`
            folder.mkdir(exist_ok=True)
        archive_options = self.class_archive.options()
        ports = settings.free_ports(preferred_ports)
        write_private(layout.conf, settings.neo4j_conf(memory, *ports))
        self._set_password()
        pid = java.spawn(
            layout.marker,
            *settings.java_options(memory),
            *archive_options,
            *("-cp", self._class_path, self._distribution.main_class),
            "--console-mode",  # which sends the log to standard output
            f"--home-dir={layout.root}",
            f"--config-dir={layout.conf.parent}",
            folder=layout.root,
            log=layout.log,
        )
        return pid, *ports

    def admin(self, *arguments: str) -> None:
        """Run neo4j-admin on this folder."""
        java.run(
            *("-XX:TieredStopAtLevel=1", "-cp", self._class_path, "org.neo4j.cli.AdminTool", *arguments),
            folder=self._layout.root,
            NEO4J_HOME=str(self._layout.root),
            NEO4J_CONF=str(self._layout.conf.parent),
        )

    def _set_password(self) -> None:
        """Give a new database its password before it first starts, so that the default one never works."""
        layout = self._layout
        if (layout.data / "databases" / "system").exists():
            return
        write_private(layout.password, secrets.token_hex(16))
        self.admin("dbms", "set-initial-password", f"@{layout.password.name}")  # @ reads it from the file
