"""`umlsim upgrade` and `diff`."""

from pathlib import Path
from typing import Annotated

import typer

from umlsim.cli.loading import Languages, Sources
from umlsim.cli.options import TableOutput, Uri
from umlsim.cli.shared import command_group, database
from umlsim_common.errors import InputError
from umlsim_common.progress import note

app = command_group()


@app.command()
def upgrade(
    out: TableOutput,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH", help="Files, folders or zips of the new release.")
    ],
    vocabulary: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The vocabulary to upgrade, if not the release's own name."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only report. Change nothing.")] = False,
    successors: Annotated[
        list[str] | None,
        typer.Option(
            "--successor", metavar="OLD=NEW", help="The id that takes over from one; repeat for more."
        ),
    ] = None,
    sources: Sources = None,
    languages: Languages = None,
    suppressed: Annotated[
        bool | None,
        typer.Option(help="Keep the UMLS's suppressed terms and relations. [default: as it was loaded]"),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Agree to lose what cannot be carried.")] = False,
    uri: Uri = None,
) -> None:
    """Move to a new release, keeping your links, taxonomies, ICs, collections and runs."""
    chosen = _successors(successors or [])
    report = database(uri).upgrade(
        paths,
        vocabulary,
        dry_run,
        successors=chosen,
        sources=sources,
        languages=languages,
        suppressed=suppressed,
        force=force,
    )
    out.show(report)
    if dry_run:
        would_lose = (report["action"] == "lost").any()
        verdict = "The rows marked `lost` need --force." if would_lose else "Nothing would be lost."
        note(f"Nothing was changed. {verdict}")


def _successors(pairs: list[str]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for pair in pairs:
        old, _, new = map(str.strip, pair.partition("="))
        if not (old and new):
            raise InputError(f"--successor takes two ids, as in OLD=NEW, not {pair!r}.")
        if chosen.setdefault(old, new) != new:
            raise InputError(f"--successor gives {old} two successors. Choose one.")
    return chosen


@app.command()
def diff(
    out: TableOutput,
    before: Annotated[
        str | None,
        typer.Argument(metavar="BEFORE", help="A vocabulary, or a release's path. Alone: its last upgrade."),
    ] = None,
    after: Annotated[str | None, typer.Argument(metavar="AFTER", help="The same, for the later one.")] = None,
    run: Annotated[
        str | None, typer.Option("--run", metavar="RUN", help="Compare this run's scores, and say why.")
    ] = None,
    k: Annotated[int | None, typer.Option("-k", metavar="N", help="Only this many rows.")] = None,
    uri: Uri = None,
) -> None:
    """List the concepts, or the scores of a run, that changed between two releases."""
    changes = database(uri).diff(before, after, run=run, k=k)
    out.show(changes)
    note(f"From {changes.attrs['before']} to {changes.attrs['after']}.")
