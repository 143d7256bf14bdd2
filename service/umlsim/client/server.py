"""The Neo4j that umlsim manages. Quick to import, so that `umlsim db status` is quick."""

import os
from pathlib import Path

from umlsim_common.errors import InputError
from umlsim_common.locations import expanded
from umlsim_cypher.managed import ManagedServer
from umlsim_cypher.managed.server import Running


class Server:
    """The Neo4j that umlsim downloads and runs in its home folder, `UMLSIM_HOME`.

    `connect` starts it when needed, and it runs until it is stopped.

    Parameters
    ----------
    home : pathlib.Path, optional
        Another home folder. `backup` and `restore` work only on `UMLSIM_HOME`.

    Attributes
    ----------
    data_dir : pathlib.Path
        The folder of the database.
    log_file : pathlib.Path
        Neo4j's own log.
    password_file : pathlib.Path
        Holds the password of the user `neo4j`.

    Examples
    --------
    >>> umlsim.Server().data_dir.is_dir()
    True
    """

    def __init__(self, home: Path | None = None) -> None:
        self._managed = ManagedServer(home)
        self.data_dir = self._managed.data_dir
        self.log_file = self._managed.log_file
        self.password_file = self._managed.password_file

    def start(self) -> Running:
        """Start the server unless it runs, and wait until it answers. The first start downloads Neo4j.

        Returns
        -------
        Running
            As `status` gives it.

        Examples
        --------
        >>> umlsim.Server().start().user
        'neo4j'
        """
        return self._managed.start()

    def status(self) -> Running | None:
        """Say whether the server runs, and how to reach it.

        Returns
        -------
        Running or None
            Its `bolt_uri`, `http_url`, `user`, `password` and `pid`. None if it is stopped or still starting.

        Examples
        --------
        >>> umlsim.Server().status().bolt_uri.startswith("bolt://")
        True
        """
        return self._managed.status()

    def stop(self) -> bool:
        """Shut the server down cleanly. Its data stays.

        Returns
        -------
        bool
            Whether it was running.

        Examples
        --------
        >>> umlsim.Server().stop()
        True
        """
        return self._managed.stop()

    def repair(self) -> Path | None:
        """Open a database whose transaction log is damaged, by cutting off the damaged end.

        Returns
        -------
        pathlib.Path or None
            The folder with a copy of the log as it was. None if the log was whole, and nothing was changed.

        Raises
        ------
        InputError
            If there is no database.

        Examples
        --------
        >>> umlsim.Server().repair() is None
        True
        """
        if not self._managed.has_data():
            raise InputError(f"There is no database in {self.data_dir}.")
        return self._managed.repair()

    def backup(self, file: str | os.PathLike[str], *, replace: bool = False) -> None:
        """Save the graph and the corpus files in one zip archive. The server pauses meanwhile.

        Parameters
        ----------
        file : path
            The archive to write. It appears only when it is whole.
        replace : bool, default False
            Overwrite the file if it exists.

        Raises
        ------
        NameInUse
            If the file exists, and `replace` is not given.

        Examples
        --------
        >>> umlsim.Server().backup("umlsim.zip")
        """
        from umlsim.store import backup

        self._require_current_home()
        backup.backup(expanded(file), replace)

    def restore(self, file: str | os.PathLike[str], *, force: bool = False) -> None:
        """Replace the graph by a backup's, and put back its corpus files.

        Parameters
        ----------
        file : path
            An archive that `backup` wrote.
        force : bool, default False
            Agree to lose what the database holds now.

        Raises
        ------
        ConsentNeeded
            If the database is not empty, and `force` is not given.

        Examples
        --------
        >>> umlsim.Server().backup("umlsim.zip")
        >>> umlsim.Server().restore("umlsim.zip", force=True)
        """
        from umlsim.store import backup

        self._require_current_home()
        backup.restore(expanded(file), force)

    def _require_current_home(self) -> None:
        """The corpus files and caches that go with the graph are found through `UMLSIM_HOME`."""
        if self._managed.home != ManagedServer().home:
            raise InputError(f"Set UMLSIM_HOME to {self._managed.home} to back it up or restore it.")


def export_browser_files(folder: str | os.PathLike[str]) -> None:
    """Write umlsim's saved queries and style, to drop onto the Browser of an outside Neo4j.

    Parameters
    ----------
    folder : path
        It is made if need be.

    Examples
    --------
    >>> umlsim.export_browser_files("browser")
    >>> sorted(file.name for file in Path("browser").iterdir())
    ['umlsim-queries.zip', 'umlsim.grass']
    """
    from umlsim_cypher.browser import guide

    guide.export(expanded(folder))
