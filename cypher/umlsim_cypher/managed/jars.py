"""The server's jars: which they are, and a verified copy of them on disk."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from umlsim_common import locations
from umlsim_common.errors import InputError, ServerError
from umlsim_common.locks import locked
from umlsim_common.progress import note, progress

_THREADS = 8


@dataclass(frozen=True)
class Jar:
    address: str  # relative to a Maven repository
    file: Path
    sha256: str

    def is_intact(self) -> bool:
        return self.file.is_file() and hashlib.sha256(self.file.read_bytes()).hexdigest() == self.sha256


@dataclass(frozen=True)
class Distribution:
    """One version of Neo4j: a list of jars as `pin.py` prints it, and the class that serves."""

    jar_list: Path
    main_class: str

    @property
    def folder(self) -> Path:
        """Named by the list's content, so that an upgrade never mixes two versions."""
        return locations.downloads() / f"neo4j-{hashlib.sha256(self.jar_list.read_bytes()).hexdigest()[:12]}"

    @property
    def lib(self) -> Path:
        return self.folder / "lib"

    def jars(self) -> list[Jar]:
        lib = self.lib
        jars = []
        for line in self.jar_list.read_text(encoding="utf-8").splitlines():
            if not line.startswith("#"):
                coordinates, sha256 = line.split()
                group, artifact, version, *classifier = coordinates.split(":")
                name = "-".join([artifact, version, *classifier]) + ".jar"
                address = "/".join([*group.split("."), artifact, version, name])
                jars.append(Jar(address, lib / f"{group}.{name}", sha256))
        return jars

    def locked(self) -> AbstractContextManager[None]:
        return locked(self.folder / "lock", "Waiting for another command to download Neo4j.")

    def fetch(self) -> None:
        """Download every jar that is missing or damaged."""
        if not self._missing_jars():
            return
        self.lib.mkdir(parents=True, exist_ok=True)
        with self.locked():
            if missing := self._missing_jars():
                note(f"Downloading Neo4j to {self.folder} (files to fetch: {len(missing)}).")
                _download(missing)

    def _missing_jars(self) -> list[Jar]:
        jars = self.jars()
        with ThreadPoolExecutor(_THREADS) as pool:
            intact = pool.map(Jar.is_intact, jars)
        return [jar for jar, whole in zip(jars, intact, strict=True) if not whole]


NEO4J = Distribution(Path(__file__).with_name("neo4j.jars"), "org.neo4j.server.CommunityEntryPoint")


def _repository() -> str:
    if not (mirror := os.environ.get("UMLSIM_MAVEN_MIRROR", "").strip()):
        import jgo

        return str(jgo.MAVEN_CENTRAL_URL)
    if not mirror.lower().startswith(("https://", "http://")):
        raise InputError("UMLSIM_MAVEN_MIRROR is the address of a Maven repository, starting with https://.")
    return mirror.rstrip("/")


def _download(jars: list[Jar]) -> None:
    from umlsim_common.download import Checksum, DownloadError, download

    repository = _repository()

    def fetch(jar: Jar) -> None:
        try:
            download(
                f"{repository}/{jar.address}", jar.file, checksum=Checksum("SHA-256", jar.sha256), bar=False
            )
        except DownloadError as error:
            raise ServerError(
                f"Could not download Neo4j: {error} UMLSIM_MAVEN_MIRROR names another Maven repository, "
                "and UMLSIM_URI a Neo4j of your own."
            ) from error

    pool = ThreadPoolExecutor(_THREADS)
    try:
        with progress("Downloading Neo4j", len(jars)) as advance:
            for fetched in as_completed([pool.submit(fetch, jar) for jar in jars]):
                fetched.result()
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)
