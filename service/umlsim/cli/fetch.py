"""`umlsim fetch`."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from umlsim.cli.shared import command_group
from umlsim_common.errors import InputError
from umlsim_common.locations import expanded
from umlsim_common.progress import note

PUBMED_FILES = 5

app = command_group()
fetch = command_group("Download MeSH, HPO, PubMed or the UMLS from its publisher.")
app.add_typer(fetch, name="fetch")

Folder = Annotated[Path, typer.Option("--to", metavar="FOLDER", help="Where the files go.")]
Again = Annotated[bool, typer.Option("--replace", help="Fetch files again that are already there.")]


def _suggest(*words: str | Path) -> None:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    safe = [w.absolute() if isinstance(w, Path) and str(w).startswith("-") else w for w in words]
    note(f"Next: {join(['umlsim', *map(str, safe)])}")


@fetch.command()
def mesh(
    supplementary: Annotated[
        bool, typer.Option("--supplementary", help="Also the supplementary records: more drugs and diseases.")
    ] = False,
    year: Annotated[int | None, typer.Option(metavar="YYYY", min=1999, help="If not the newest.")] = None,
    folder: Folder = Path(),
    replace: Again = False,
) -> None:
    """Medical Subject Headings. No licence is needed."""
    from umlsim.io.fetching import fetch_mesh

    _suggest("load", *fetch_mesh(expanded(folder), year, supplementary, replace))


@fetch.command()
def hpo(folder: Folder = Path(), replace: Again = False) -> None:
    """The Human Phenotype Ontology and its disease annotations."""
    from umlsim.io.fetching import fetch_hpo

    ontology, annotations = fetch_hpo(expanded(folder), replace)
    _suggest("load", ontology)
    _suggest("collection", "add", "diseases", annotations, "--prefix", "OMIM", "--taxonomy", "hp")
    _suggest("ic", "add", "diseases", annotations, "--taxonomy", "hp")


@fetch.command()
def pubmed(
    files: Annotated[
        int | None,
        typer.Option(
            "--files", "-n", metavar="N", min=1, help=f"How many, newest first. [default: {PUBMED_FILES}]"
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="The whole baseline: over 50 GB.")] = False,
    folder: Folder = Path("pubmed"),
) -> None:
    """Files of the PubMed baseline, with up to 30,000 citations in each."""
    if everything and files:
        raise InputError("Give --files or --all, not both.")
    from umlsim.io.fetching import fetch_pubmed

    folder = expanded(folder)
    fetched = fetch_pubmed(folder, None if everything else files or PUBMED_FILES)
    alone = all(file in fetched or file.name.startswith(".") for file in folder.iterdir())
    _suggest("corpus", "add", "medline", *([folder] if alone else fetched))


@fetch.command()
def umls(
    release: Annotated[str | None, typer.Option(metavar="2026AA", help="If not the current one.")] = None,
    folder: Folder = Path(),
    replace: Again = False,
) -> None:
    """The UMLS Metathesaurus. Your UTS key comes from UMLS_API_KEY, or is asked for."""
    key = os.environ.get("UMLS_API_KEY", "").strip()
    if not key and sys.stdin.isatty():
        key = typer.prompt("Your UTS API key (not shown)", hide_input=True, err=True).strip()
    if not key:
        raise InputError(
            "Set UMLS_API_KEY to the key in your UTS profile, https://uts.nlm.nih.gov/uts/profile."
        )
    from umlsim.io.fetching import fetch_umls

    _suggest("load", *fetch_umls(expanded(folder), key, release, replace))
