"""`umlsim map`."""

from typing import Annotated

import typer

from umlsim.cli.options import Output, Replace, TableOutput, Uri
from umlsim.cli.shared import command_group, database
from umlsim.client.defaults import MIN_MAPPING_CONFIDENCE
from umlsim_common.progress import note

app = command_group()


@app.command("map")
def map_vocabularies(
    subject: Annotated[str, typer.Argument(metavar="FROM", help="A loaded vocabulary.")],
    object: Annotated[str, typer.Argument(metavar="TO", help="Another.")],
    min_confidence: Annotated[
        float, typer.Option(metavar="P", help="Leave out less certain mappings.")
    ] = MIN_MAPPING_CONFIDENCE,
    store: Annotated[
        str | None,
        typer.Option("--store", metavar="RUN", help="Keep them in Neo4j as MAPS_TO edges of this run."),
    ] = None,
    replace: Replace = False,
    uri: Uri = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="sssom, table, csv, tsv, json, parquet or xlsx. "
            "[default: by the output's suffix; .tsv is sssom]",
        ),
    ] = None,
    output: Output = None,
) -> None:
    """Find the equivalent concepts of two vocabularies, with the evidence for each."""
    is_tsv_file = output is not None and output.name.lower().removesuffix(".gz").endswith((".tsv", ".sssom"))
    as_sssom = format.lower() == "sssom" if format else is_tsv_file
    out = None if as_sssom else TableOutput(format, output)
    found = database(uri).map(subject, object, store, min_confidence=min_confidence, replace=replace)
    if out:
        out.show(found)
    else:
        from umlsim.io.sssom import write_sssom

        write_sssom(found, output)
    counts = ", ".join(
        f"{count:,} {predicate}" for predicate, count in found["predicate_id"].value_counts().items()
    )
    releases = (
        f"{found.attrs[side]['vocabulary']} {found.attrs[side]['version']}".strip()
        for side in ("subject", "object")
    )
    note(f"Mapped {' to '.join(releases)}: {counts or 'no mappings'}.")
