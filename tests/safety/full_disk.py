"""A home on a small file system, which is filled while a vocabulary is being replaced."""

import errno
import random
import subprocess
import threading
from contextlib import contextmanager
from unittest.mock import patch

import umlsim
from safety import scenes
from umlsim_cypher.managed import ManagedServer, log_tail, processes

QUERIES = ["catalog/draft", "load/concepts", "load/relations", "taxonomy/edges", "catalog/publish"]
"""The disk fills just after one of these."""


class CannotMount(Exception):
    pass


@contextmanager
def small_disk(folder, megabytes=150):
    """Mounts a tmpfs on `folder`, and gives a home in it."""
    command = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise CannotMount(done.stderr.strip())
    try:
        yield folder / "home"
    finally:
        ManagedServer(folder / "home").stop()
        subprocess.run(["umount", "--lazy", folder], check=True)  # this process may still map snapshots


def fill(filler):
    with filler.open("wb", buffering=0) as file:
        try:
            while True:
                file.write(bytes(1 << 20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise


def cut_unused_end(log):
    with log.open("r+b") as file:
        file.truncate(len(file.read().rstrip(b"\0")) + 4)  # its last checksum may end in zeros


def newest_log(server):
    return log_tail.newest_log(server.data_dir / "transactions" / "neo4j")


class Fills:
    """Replaces one release by the other, again and again, with the disk filling each time."""

    def __init__(self, home, releases):
        self.server = ManagedServer(home)
        self._filler = home.parent / "filler"
        self._releases = releases
        self._states = {}
        with umlsim.connect() as db:
            for name in "new", "old":
                self._load(db, name)
                self._states[name] = scenes.in_use(db)
        assert self._states["old"] != self._states["new"]
        self._loaded = "old"

    def _load(self, db, name):
        db.load(self._releases / f"{name}.obo", "base", replace=True, force=True)

    def run(self, seed, query=None):
        """Room comes back at a random moment of the server's stop. Returns the command's error, if any.

        The database must then open, and hold the one release or the other, whole.
        """
        chance = random.Random(seed)
        coming = "new" if self._loaded == "old" else "old"
        room = threading.Timer(chance.choice([0.1, 0.5, 2]) * chance.random(), self._filler.unlink)
        end = processes.end

        def end_as_room_comes_back(*arguments, **options):
            if self._filler.exists() and room.ident is None:
                room.start()
            return end(*arguments, **options)

        failure = None
        with umlsim.connect() as db, patch.object(processes, "end", end_as_room_comes_back):
            with scenes.after_query(query or chance.choice(QUERIES), lambda: fill(self._filler)):
                try:
                    self._load(db, coming)
                except (umlsim.UmlsimError, OSError) as error:
                    failure = error
            self.server.stop()
        room.join()
        with umlsim.connect() as db:
            found = scenes.in_use(db)
        if found == self._states[coming]:
            self._loaded = coming
        else:
            assert failure
            assert found == self._states[self._loaded]
        return failure

    def release_reserved_room(self):
        """Cut the unused end off the transaction log, as in a home of 0.1.0 or during a large write."""
        self.server.stop()
        cut_unused_end(newest_log(self.server))
