"""`umlsim load`, `vocabulary` and `taxonomy`."""

from pathlib import Path
from typing import Annotated

import typer

from umlsim.cli.options import Force, Name, Overwriting, TableOutput, Uri
from umlsim.cli.shared import command_group, database
from umlsim_common.progress import note

app = command_group()
vocabularies = command_group("List or drop loaded releases.")
taxonomies = command_group("Build, list, choose or drop views of a vocabulary's hierarchy.")
app.add_typer(vocabularies, name="vocabulary")
app.add_typer(taxonomies, name="taxonomy")

Sources = Annotated[
    list[str] | None,
    typer.Option("--source", "--sources", metavar="SOURCE", help="Only this source; repeat, or use commas."),
]
Languages = Annotated[
    list[str] | None,
    typer.Option("--language", metavar="LANGUAGE", help="Only this language, as in ENG or en-GB."),
]


@app.command()
def load(
    overwriting: Overwriting,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH", help="Files, folders or zips of one release.")
    ],
    name: Annotated[str | None, typer.Option(help="The vocabulary's name, if not the release's own.")] = None,
    sources: Sources = None,
    languages: Languages = None,
    suppressed: Annotated[bool, typer.Option(help="Keep the UMLS's suppressed terms and relations.")] = True,
    uri: Uri = None,
) -> None:
    """Load the UMLS, SNOMED CT, MeSH, ICD-10-CM or an ontology."""
    loaded = database(uri).load(
        paths, name, sources=sources, languages=languages, suppressed=suppressed, **vars(overwriting)
    )
    note(f"Ready. Try: umlsim score A B --taxonomy {loaded.name}")


@vocabularies.command("list")
def list_vocabularies(out: TableOutput, uri: Uri = None) -> None:
    """List the loaded vocabularies."""
    out.show(database(uri).vocabularies())


@vocabularies.command("drop")
def drop_vocabulary(name: Name, force: Force = False, uri: Uri = None) -> None:
    """Delete a vocabulary and all that was made from it."""
    database(uri).drop_vocabulary(name, force=force)
    note(f"Dropped the vocabulary {name!r}.")


@taxonomies.command("add")
def add_taxonomy(
    overwriting: Overwriting,
    name: Name,
    vocabulary: Annotated[
        str | None, typer.Option(metavar="NAME", help="Needed if several are loaded.")
    ] = None,
    sources: Sources = None,
    relations: Annotated[
        list[str] | None,
        typer.Option(
            "--relation",
            "--relations",
            metavar="REL",
            help="PAR, CHD, RB, RN, or an attribute such as part_of. [default: PAR,CHD]",
        ),
    ] = None,
    relas: Annotated[
        list[str] | None,
        typer.Option("--rela", "--relas", metavar="RELA", help="Only links with this attribute."),
    ] = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A UMLS::Similarity config file.")
    ] = None,
    uri: Uri = None,
) -> None:
    """Build a taxonomy. With --replace alone, rebuild one as it was defined."""
    database(uri).add_taxonomy(
        name,
        vocabulary,
        sources=sources,
        relations=relations,
        relas=relas,
        config=config,
        **vars(overwriting),
    )


@taxonomies.command("list")
def list_taxonomies(out: TableOutput, uri: Uri = None) -> None:
    """List the taxonomies."""
    out.show(database(uri).taxonomies())


@taxonomies.command("use")
def use_taxonomy(name: Name, uri: Uri = None) -> None:
    """Make a taxonomy the default."""
    database(uri).use_taxonomy(name)
    note(f"The default taxonomy is now {name!r}.")


@taxonomies.command("drop")
def drop_taxonomy(name: Name, force: Force = False, uri: Uri = None) -> None:
    """Delete a taxonomy with its IC and corpora. The vocabulary stays."""
    database(uri).drop_taxonomy(name, force=force)
    note(f"Dropped the taxonomy {name!r}.")
