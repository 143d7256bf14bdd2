"""Downloading releases from their publishers. A file appears under its name only once it is whole."""

import hashlib
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

import requests
import urllib3

from umlsim_cypher.errors import InputError, UmlsimError
from umlsim_cypher.managed.files import locked
from umlsim_cypher.progress import note, progress

ADDRESSES = {
    "mesh": "https://nlmpubs.nlm.nih.gov/projects/mesh",
    "hpo": "https://github.com/obophenotype/human-phenotype-ontology/releases/latest/download",
    "pubmed": "https://ftp.ncbi.nlm.nih.gov/pubmed/baseline",
    "uts": "https://uts-ws.nlm.nih.gov",
    "umls": "https://download.nlm.nih.gov/umls/kss",
}
TIMEOUT_SECONDS = 60
PAUSES_SECONDS = (1, 5, 15)
"""Before each new try. A try that got further starts them afresh."""
MAX_LISTING_BYTES = 8 << 20
_BLOCK = 1 << 16
_PAGE = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|\?xml|!--)")
_SIGNATURES = {".gz": b"\x1f\x8b", ".zip": b"PK"}


class FetchError(UmlsimError):
    """A download failed. The message never holds a request's query, where a key travels."""


class Absent(FetchError):
    """The publisher has no such file."""


class Interrupted(FetchError):
    """Trying again may help."""


def fetch_mesh(folder: Path, year: int | None, supplementary: bool, replace: bool) -> list[Path]:
    """The descriptors of a year, or the newest. NLM publishes a year's MeSH some weeks before it begins."""
    now = date.today().year
    places = [("MESH_FILES", y) for y in ([year] if year else [now + 1, now, now - 1])]
    for place, found in [*places, *([(str(year), year)] if year else [])]:
        address = f"{ADDRESSES['mesh']}/{place}/xmlmesh"
        try:
            files = [download(f"{address}/desc{found}.gz", folder / f"desc{found}.gz", replace)]
        except Absent as error:
            absent = error
            continue
        if supplementary:
            files.append(download(f"{address}/supp{found}.gz", folder / f"supp{found}.gz", replace))
        return files
    raise Absent(f"Found no MeSH for {year or f'{now - 1} to {now + 1}'}. {absent}")


def fetch_hpo(folder: Path, replace: bool) -> list[Path]:
    """The ontology, and its annotations of diseases."""
    names = "hp.obo", "phenotype.hpoa"
    return [download(f"{ADDRESSES['hpo']}/{name}", folder / name, replace) for name in names]


def fetch_pubmed(folder: Path, count: int | None) -> list[Path]:
    """The newest `count` files of the baseline, or all."""
    address = ADDRESSES["pubmed"]
    names = sorted(set(re.findall(r"pubmed\d\dn\d{4}\.xml\.gz", _text(f"{address}/"))), reverse=True)
    if not names:
        raise Absent(f"{address}/ lists no PubMed files. Try again later.")
    year = names[0].partition("n")[0]
    names = [name for name in names if name.startswith(year)][:count]
    for number, name in enumerate(names, start=1):
        if not (md5 := re.search(r"=\s*([0-9a-f]{32})\b", _text(f"{address}/{name}.md5").lower())):
            raise FetchError(f"{address}/{name}.md5 holds no checksum. Try again later.")
        note(f"File {number:,} of {len(names):,}.")
        download(f"{address}/{name}", folder / name, md5=md5[1])
    if any(not file.name.startswith(year) for file in folder.glob("pubmed??n*.xml.gz")):
        note(f"{folder} also holds files of another year's baseline. Keep them out of the corpus.")
    return [folder / name for name in names]


def fetch_umls(folder: Path, key: str, release: str | None, replace: bool) -> list[Path]:
    """The Metathesaurus zip of a release, or of the current one."""
    if release is None:
        query = {"releaseType": "umls-metathesaurus-full-subset", "current": "true"}
        listed = re.findall(r"umls-(\d{4}A[AB])-", _text(f"{ADDRESSES['uts']}/releases", query))
        if not (release := max(listed, default=None)):
            raise Absent("The UTS names no current release. Name one, as in --release 2026AA.")
    elif not re.fullmatch(r"\d{4}A[AB]", release := release.upper()):
        raise InputError("A release of the UMLS is named like 2026AA or 2026AB.")
    name = f"umls-{release}-metathesaurus-full.zip"
    query = {"url": f"{ADDRESSES['umls']}/{release}/{name}", "apiKey": key}
    try:
        return [download(f"{ADDRESSES['uts']}/download", folder / name, replace, query=query)]
    except Absent as error:
        raise Absent(f"{error} Check your UTS key and licence, and that {release} is a release.") from None


@contextmanager
def _get(
    url: str, query: Mapping[str, str] | None, headers: Mapping[str, str] | None = None
) -> Iterator[requests.Response]:
    try:
        with requests.get(url, query, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            if (status := response.status_code) not in (200, 206, 416):
                kind = Interrupted if status >= 500 or status in (408, 429) else Absent
                raise kind(f"{url} answered with HTTP status {status}.")
            yield response
    # These errors quote the whole address, key and all, so nothing of them is passed on.
    except requests.exceptions.SSLError:
        raise FetchError(f"{url} has no certificate that is trusted here. Set REQUESTS_CA_BUNDLE.") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise Interrupted(f"The connection to {url} failed ({type(error).__name__}).") from None


def _text(url: str, query: Mapping[str, str] | None = None) -> str:
    for pause in PAUSES_SECONDS:
        with suppress(Interrupted):
            return _text_once(url, query)
        time.sleep(pause)
    return _text_once(url, query)


def _text_once(url: str, query: Mapping[str, str] | None) -> str:
    with _get(url, query) as response:
        return str(response.raw.read(MAX_LISTING_BYTES, decode_content=True).decode(errors="replace"))


def download(
    url: str,
    file: Path,
    replace: bool = False,
    *,
    md5: str | None = None,
    query: Mapping[str, str] | None = None,
) -> Path:
    """Fetch one file, going on from where an earlier try stopped. One that is here already is kept."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = _Partial(file)
    with locked(file.with_name(".umlsim-fetch.lock"), f"Waiting for another download into {file.parent}."):
        if file.is_file() and not replace and (not md5 or _md5(file) == md5):
            note(f"{file} is already here." + ("" if md5 else " --replace fetches it again."))
            return file
        failures, furthest = 0, partial.size
        while True:
            try:
                partial.extend(url, query)
                break
            except Interrupted as error:
                if partial.size > furthest:
                    failures, furthest = 0, partial.size
                if failures == len(PAUSES_SECONDS):
                    raise Interrupted(f"{error} Run the command again to resume.") from None
                time.sleep(PAUSES_SECONDS[failures])
                failures += 1
        if md5 and _md5(partial.content) != md5:
            partial.discard()
            raise FetchError(f"{url} arrived damaged: its MD5 is not the published one. Run this again.")
        partial.content.replace(file)
        partial.discard()
    note(f"Fetched {file} ({file.stat().st_size / 1e6:,.1f} MB{', checksum verified' if md5 else ''}).")
    return file


def _md5(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


class _Partial:
    """What has arrived of a file, and which version of it that is: publishers change files under one name."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.content, self.version = (file.with_name(f".{file.name}.{end}") for end in ("part", "version"))

    @property
    def size(self) -> int:
        return self.content.stat().st_size if self.content.exists() else 0

    def discard(self) -> None:
        self.content.unlink(missing_ok=True)
        self.version.unlink(missing_ok=True)

    def extend(self, url: str, query: Mapping[str, str] | None) -> None:
        headers = {"Accept-Encoding": "identity"}
        version = self.version.read_text(encoding="utf-8") if self.version.exists() else ""
        if version and self.size:
            headers |= {"Range": f"bytes={self.size}-", "If-Range": version}
        with _get(url, query, headers) as response:
            resumed = response.status_code != 200
            continues = response.headers.get("Content-Range", "").startswith(f"bytes {self.size}-")
            if resumed and not (continues and _version(response) in (version, "")):
                self.discard()
                raise Interrupted(f"{url} could not go on from where it stopped.")
            left = response.raw.length_remaining
            if left and left > (free := shutil.disk_usage(self.file.parent).free):
                raise FetchError(
                    f"{self.file.name} needs {left / 1e6:,.0f} MB, but {self.file.parent} has "
                    f"{free / 1e6:,.0f} MB free. Choose another folder with --to."
                )
            first = response.raw.read(_BLOCK)
            if not resumed:
                self._check_start(url, first)
                self.discard()
                self.version.write_text(_version(response), encoding="utf-8")
            with self.content.open("ab") as content, progress(self.file.name, left) as advance:
                advance(content.write(first))
                for block in response.raw.stream(_BLOCK):
                    advance(content.write(block))

    def _check_start(self, url: str, start: bytes) -> None:
        if _PAGE.match(start):
            raise Absent(f"{url} sent a web page in place of {self.file.name}.")
        if not start or not start.startswith(_SIGNATURES.get(self.file.suffix, b"")):
            raise Absent(f"{url} sent something other than {self.file.name}.")


def _version(response: requests.Response) -> str:
    tag = response.headers.get("ETag", "")  # a weak one, which starts with W/, cannot resume
    return tag if tag.startswith('"') else response.headers.get("Last-Modified", "")
