"""Where the publishers keep their releases."""

import re
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from umlsim_common.download import Absent, Checksum, Damaged, DownloadError, download, read_text
from umlsim_common.errors import InputError
from umlsim_common.locks import locked
from umlsim_common.progress import note

ADDRESSES = {
    "mesh": "https://nlmpubs.nlm.nih.gov/projects/mesh",
    "hpo": "https://github.com/obophenotype/human-phenotype-ontology/releases/latest/download",
    "pubmed": "https://ftp.ncbi.nlm.nih.gov/pubmed/baseline",
    "uts": "https://uts-ws.nlm.nih.gov",
    "umls": "https://download.nlm.nih.gov/umls/kss",
}
LAST_YEAR_OF_JOINT_MESH_FOLDER = 2010
FIRST_UMLS_NAMED_FULL = "2022AB"
MAX_FAILED_FILES = 10
"""Give up after this many PubMed files have failed: the cause is then unlikely to be the files."""


def fetch_mesh(folder: Path, year: int | None, supplementary: bool, replace: bool) -> list[Path]:
    """The descriptors of a year, or the newest. NLM publishes a year's MeSH some weeks before it begins."""
    now = date.today().year
    places = [("MESH_FILES", y) for y in ([year] if year else [now + 1, now, now - 1])]
    if year:
        places.append(("1999-2010" if year <= LAST_YEAR_OF_JOINT_MESH_FOLDER else str(year), year))
    for place, found in places:
        address = f"{ADDRESSES['mesh']}/{place}/xmlmesh"
        try:
            files = [_fetch(f"{address}/desc{found}.gz", folder / f"desc{found}.gz", replace)]
        except Absent as error:
            absent = error
            continue
        if supplementary:
            files.append(_fetch(f"{address}/supp{found}.gz", folder / f"supp{found}.gz", replace))
        return files
    raise Absent(f"Found no MeSH for {year or f'{now - 1} to {now + 1}'}. {absent}")


def fetch_hpo(folder: Path, replace: bool) -> list[Path]:
    """The ontology, and its annotations of diseases."""
    names = "hp.obo", "phenotype.hpoa"
    return [_fetch(f"{ADDRESSES['hpo']}/{name}", folder / name, replace) for name in names]


def fetch_pubmed(folder: Path, count: int | None) -> list[Path]:
    """The newest `count` files of the baseline, or all."""
    address = ADDRESSES["pubmed"]
    names = sorted(set(re.findall(r"pubmed\d\dn\d{4}\.xml\.gz", read_text(f"{address}/"))), reverse=True)
    if not names:
        raise Absent(f"{address}/ lists no PubMed files. Try again later.")
    year = names[0].partition("n")[0]
    names = [name for name in names if name.startswith(year)][:count]
    failures = []
    for number, name in enumerate(names, start=1):
        note(f"File {number:,} of {len(names):,}.")
        try:
            _fetch(f"{address}/{name}", folder / name, checksum=_published_md5(f"{address}/{name}.md5"))
        except (Absent, Damaged) as error:
            note(f"Skipped {name}. {error}")
            failures.append((name, error))
            if len(failures) == MAX_FAILED_FILES:
                raise DownloadError(f"Stopped after {len(failures)} files had failed. {error}") from None
    if any(not file.name.startswith(year) for file in folder.glob("pubmed??n*.xml.gz")):
        note(f"{folder} also holds files of another year's baseline. Keep them out of the corpus.")
    if failures:
        raise DownloadError(
            f"{len(names) - len(failures):,} of {len(names):,} files are in {folder}, and can be used. "
            f"Not fetched: {', '.join(name for name, _ in failures)}. {failures[0][1]}"
        )
    return [folder / name for name in names]


def _published_md5(url: str) -> Checksum:
    if not (found := re.search(r"=\s*([0-9a-f]{32})\b", read_text(url).lower())):
        raise Absent(f"{url} holds no checksum. Try again later.")
    return Checksum("MD5", found[1])


def fetch_umls(folder: Path, key: str, release: str | None, replace: bool) -> list[Path]:
    """The Metathesaurus zip of a release, or of the current one."""
    if release is None:
        query = {"releaseType": "umls-metathesaurus-full-subset", "current": "true"}
        listed = re.findall(r"umls-(\d{4}A[AB])-", read_text(f"{ADDRESSES['uts']}/releases", query))
        if not (release := max(listed, default=None)):
            raise Absent("The UTS names no current release. Name one, as in --release 2026AA.")
    elif not re.fullmatch(r"\d{4}A[AB]", release := release.upper()):
        raise InputError("A release of the UMLS is named like 2026AA or 2026AB.")
    name = f"umls-{release}-metathesaurus{'-full' if release >= FIRST_UMLS_NAMED_FULL else ''}.zip"
    query = {"url": f"{ADDRESSES['umls']}/{release}/{name}", "apiKey": key}
    try:
        return [_fetch(f"{ADDRESSES['uts']}/download", folder / name, replace, query=query)]
    except Absent as error:
        raise Absent(f"{error} Check your UTS key and licence, and that {release} is a release.") from None


def _fetch(
    url: str,
    file: Path,
    replace: bool = False,
    *,
    checksum: Checksum | None = None,
    query: Mapping[str, str] | None = None,
) -> Path:
    """A file that is here already is kept, unless it fails its checksum."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with locked(file.with_name(".umlsim-fetch.lock"), f"Waiting for another download into {file.parent}."):
        if file.is_file() and not replace and (not checksum or checksum.matches(file)):
            note(f"{file} is already here." + ("" if checksum else " --replace fetches it again."))
            return file
        download(url, file, checksum=checksum, query=query)
    note(f"Fetched {file} ({file.stat().st_size / 1e6:,.1f} MB{', checksum verified' if checksum else ''}).")
    return file
