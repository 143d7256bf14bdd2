"""The rows that a user's IC was made from. They are kept so that an upgrade needs no source file."""

from contextlib import suppress

import pyarrow as pa

from umlsim.arrays.storage import map_table, save_table
from umlsim.arrays.strings import as_texts
from umlsim.io.counts import Counts
from umlsim.resources.kept_files import folder_of, new_folder
from umlsim_cypher.entry import IcEntry

FILE = "counts.arrow"


def keep_counts(entry: IcEntry, counts: Counts) -> None:
    columns = {"concepts": as_texts(counts.concepts), "values": counts.values, "items": counts.items}
    given = {name: column for name, column in columns.items() if column is not None}
    # A colleague may have the shared folder for reading only. An upgrade then starts from the IC's values.
    with suppress(PermissionError):
        save_table(new_folder(entry) / FILE, pa.table(given, metadata={"kind": counts.kind}))


def read_kept_counts(entry: IcEntry) -> Counts | None:
    """None if they are not at hand."""
    try:
        table = map_table(folder_of(entry) / FILE)
    except (OSError, pa.ArrowInvalid):
        return None
    columns = {name: table[name].combine_chunks() for name in table.column_names}
    values = columns["values"].to_numpy() if "values" in columns else None
    return Counts(table.schema.metadata[b"kind"].decode(), columns["concepts"], values, columns.get("items"))
