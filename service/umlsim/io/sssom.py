"""Writing mappings as SSSOM/TSV: a table of CURIEs under a block of metadata in YAML."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from umlsim.io.cells import arrow_table
from umlsim.io.destination import destination
from umlsim.io.encoding import csv_header, csv_rows
from umlsim_common.errors import InputError
from umlsim_common.locations import output_file

COLUMNS = [
    "subject_id",
    "subject_label",
    "predicate_id",
    "object_id",
    "object_label",
    "mapping_justification",
    "confidence",
    "comment",
]
_OBO = "http://purl.obolibrary.org/obo/"
_IRIS = {
    "EFO": "http://www.ebi.ac.uk/efo/EFO_",
    "MESH": "http://id.nlm.nih.gov/mesh/",
    "OMIM": "https://omim.org/entry/",
    "Orphanet": "http://www.orpha.net/ORDO/Orphanet_",
    "SCTID": "http://snomed.info/id/",
    "UMLS": "https://uts.nlm.nih.gov/uts/umls/concept/",
}
_PREFIX_OF_SOURCE = {"MSH": "MESH", "SNOMEDCT_US": "SCTID"}
_UNSPECIFIED_LICENSE = "https://w3id.org/sssom/license/unspecified"
_CURIE = re.compile(r"([A-Za-z_][\w.-]*):(?!//)(.+)")
_IRI = re.compile(r"(\w+://.*[/#])(.+)")


def write_sssom(mappings: pd.DataFrame, path: str | os.PathLike[str] | None = None) -> None:
    """Write the result of `Database.map`, or some of its rows, as an SSSOM/TSV file.

    Parameters
    ----------
    mappings : pandas.DataFrame
        From `Database.map`. Ids that have no prefix get their vocabulary's, as in `MESH:D001249`.
    path : path, optional
        The file. By default, standard output.

    Examples
    --------
    >>> small = db.load("small.obo", "small")
    >>> umlsim.write_sssom(db.map("small", "hp"), "small.sssom.tsv")
    >>> Path("small.sssom.tsv").read_text().splitlines()[0]
    '#curie_map:'
    """
    if not ({"subject", "object"} <= mappings.attrs.keys() and set(COLUMNS) <= set(mappings.columns)):
        raise InputError("Only the result of `map`, or some of its rows, can be written as SSSOM.")
    iris = {"semapv": "https://w3id.org/semapv/vocab/", "skos": "http://www.w3.org/2004/02/skos/core#"}
    table = mappings[COLUMNS].replace(r"[\t\r\n]+", " ", regex=True)
    metadata: dict[str, Any] = {"license": _UNSPECIFIED_LICENSE, "mapping_tool": "umlsim"}
    for side in "subject", "object":
        release = mappings.attrs[side]
        table[f"{side}_id"] = [_curie(id, release["source"], iris) for id in table[f"{side}_id"]]
        if release["version"]:
            metadata[f"{side}_source_version"] = release["version"]
    rows = b"".join([csv_header(COLUMNS, "\t"), csv_rows(arrow_table(table), "\t")])
    metadata["mapping_set_id"] = f"urn:sha256:{hashlib.sha256(rows).hexdigest()}"
    metadata["mapping_set_title"] = " to ".join(
        mappings.attrs[side]["vocabulary"] for side in ("subject", "object")
    )

    # A JSON string is also a YAML string, whatever it holds.
    lines = [
        "curie_map:",
        *(f"  {json.dumps(prefix)}: {json.dumps(iris[prefix])}" for prefix in sorted(iris)),
    ]
    lines += [f"{key}: {json.dumps(value)}" for key, value in sorted(metadata.items())]
    with destination(output_file(Path(path)) if path else None) as file:
        file.write("".join(f"#{line}\n" for line in lines).encode() + rows)


def _curie(id: str, source: str, iris: dict[str, str]) -> str:
    """The id with a prefix, which is added to `iris`."""
    if parts := _IRI.fullmatch(id):
        prefix = next((prefix for prefix, iri in iris.items() if iri == parts[1]), f"ns{len(iris)}")
        iris[prefix] = parts[1]
        return f"{prefix}:{parts[2]}"
    if not (parts := _CURIE.fullmatch(id)):
        prefix = _PREFIX_OF_SOURCE.get(source, source)
        prefix = re.sub(r"[^\w.-]|^(?![A-Za-z])", "_", prefix)
        iris.setdefault(prefix, _IRIS.get(prefix, f"{_OBO}{prefix}_"))
        return f"{prefix}:{id}"
    iris.setdefault(parts[1], _IRIS.get(parts[1], f"{_OBO}{parts[1]}_"))
    return id
