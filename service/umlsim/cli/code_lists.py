"""`umlsim descendants`, `children`, `expand` and `roll-up`."""

import os
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from umlsim.cli.checked import FILE_NAME
from umlsim.cli.options import Measure, Source, TableOutput, TaxonomyChoice
from umlsim.cli.shared import command_group
from umlsim.cli.tables import reads_table, table_argument
from umlsim.io.source import TableFile, is_file
from umlsim_common.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from umlsim.client.taxonomy import Taxonomy

app = command_group()

CodesOrFile = Annotated[
    list[TableFile], table_argument("CONCEPT... | FILE", "Ids, codes or terms, or one file of them.")
]


def _is_file(given: TableFile) -> bool:
    """A missing `codes.csv` is a file too, so that it is reported as one."""
    text = os.fspath(given)
    return text == "-" or bool(FILE_NAME.fullmatch(text)) or is_file(text)


def _codes_or_file(given: list[TableFile]) -> TableFile | str | list[str]:
    files = [one for one in given if _is_file(one)]
    if files and len(given) > 1:
        raise InputError(f"{files[0]} is a file. Give one file, or concepts.")
    if files:
        return files[0]
    if any(one != TableFile(one.path) for one in given):
        raise InputError(f"The options for a table were given, and {given[0]} is not a file.")
    texts = [os.fspath(one) for one in given]
    return texts[0] if len(texts) == 1 else texts


def _with_a_known_code(frame: "pd.DataFrame", opened: "Taxonomy") -> "pd.DataFrame":
    if frame["id"].isna().all():
        raise InputError(
            f"None of the codes names a concept of {opened.name}. Check --source and --taxonomy."
        )
    return frame


@app.command()
@reads_table("codes", "the one of concepts")
def descendants(target: TaxonomyChoice, out: TableOutput, codes: CodesOrFile) -> None:
    """List a concept and everything under it. For several, this is `expand`."""
    given = _codes_or_file(codes)
    opened = target.open()
    if not isinstance(given, str):
        out.show(_with_a_known_code(opened.expand(given), opened))
        return
    import pandas as pd

    found = opened.descendants(given)
    if not found:
        raise InputError(f"{given!r} is outside the taxonomy {opened.name!r}, so nothing is under it.")
    out.show(pd.DataFrame(map(asdict, found)))


@app.command()
def children(
    target: TaxonomyChoice,
    out: TableOutput,
    concept: Annotated[
        str | None, typer.Argument(metavar="CONCEPT", help="An id, a code or a term. [default: the root]")
    ] = None,
) -> None:
    """List the concepts just under one."""
    out.show(target.open().children(concept))


@app.command()
@reads_table("codes", "the one of concepts")
def expand(
    target: TaxonomyChoice,
    out: TableOutput,
    codes: CodesOrFile,
    similar: Annotated[
        float | None,
        typer.Option(metavar="SCORE", help="Also add concepts at least this close to a listed one."),
    ] = None,
    measure: Measure = "lin",
    descendants: Annotated[
        bool, typer.Option(help="Whether to add what is under the listed concepts.")
    ] = True,
    source: Source = None,
) -> None:
    """Widen a code list with its descendants and near concepts, each with its reason."""
    given = _codes_or_file(codes)
    opened = target.open()
    frame = opened.expand(given, similar, measure, descendants=descendants, source=source)
    out.show(_with_a_known_code(frame, opened))


@app.command("roll-up")
@reads_table("to", second=True)
@reads_table("codes", "the one of concepts")
def roll_up(
    target: TaxonomyChoice,
    out: TableOutput,
    codes: CodesOrFile,
    to: Annotated[
        list[TableFile] | None,
        typer.Option(
            metavar="CONCEPT | FILE",
            parser=TableFile,
            help="A category; repeat for more. Or a file of them, which has --to-columns and so on.",
        ),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="N", help="Use the concepts at this depth. The root has depth 1.")
    ] = None,
    source: Source = None,
) -> None:
    """Find the categories that each code falls under. A file's other columns are kept."""
    if (not to) == (depth is None):
        raise InputError("Give either --to or --depth.")
    given = _codes_or_file(codes)
    categories = _codes_or_file(to) if to else None
    opened = target.open()
    if not isinstance(given, TableFile):
        frame = opened.roll_up(given, categories, depth=depth, source=source)
        out.show(_with_a_known_code(frame, opened))
        return
    from umlsim.io.beside import beside, with_its_numbers
    from umlsim.io.reading import read_coded_table

    table, column = read_coded_table(given, lambda text: opened.knows(text, source))
    frame = opened.roll_up(table[column].tolist(), categories, depth=depth, source=source)
    ours = _with_a_known_code(frame, opened).drop(columns="concept")
    out.show(beside(with_its_numbers(table, but=column).iloc[frame.index], ours))
