"""Filling an empty managed database with Neo4j's offline importer, which is far faster than transactions.

The importer builds a new database beside the one in use, and that then takes its place. It also holds the
lease and the drafts of the change under way, so the change goes on, or is tidied away, like any other.
"""

import time
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from umlsim_common.errors import UmlsimError
from umlsim_common.progress import progress
from umlsim_cypher import bulk
from umlsim_cypher.writer import POLL_SECONDS, Writer, create_schema

LIST_SEPARATOR = "\x1f"
LEAST_BUFFER_BYTES = 4 << 20
"""The importer's default. Its buffer must hold the longest row."""
OPEN_TRANSACTION_SECONDS = 3
"""How long others' transactions get to finish. If one stays open, the server is not restarted."""

_TYPES: dict[object, str] = {str: "string", bool: "boolean", int: "long", float: "double"}
_ID_COLUMNS = {"node": ":ID", "start": ":START_ID", "end": ":END_ID"}


def can_import(writer: Writer) -> bool:
    """Whether the database is umlsim's to restart, and replacing it would lose nothing."""
    if writer.graph.managed is None or not writer.graph.managed.can_swap_data():
        return False
    return writer.row("import/is_empty")["empty"] and not writer.rows("import/users_indexes")


class Import:
    """Add the nodes and edges, then `run`. The caller numbers the nodes, from 0."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file_options: list[str] = []
        self._late_lists: list[tuple[str, pl.DataFrame]] = []
        self._next_node = 0
        self._longest_row = 0
        self._has_line_breaks = False
        """The importer is slower if it must expect them."""

    def add_nodes(self, labels: Sequence[str], nodes: pl.DataFrame) -> None:
        """`node` is each one's number, and the other columns are properties. A null sets none."""
        for key, kind in nodes.schema.items():
            if isinstance(kind, pl.List):
                nodes = self._join_lists(nodes, key)
        self._next_node = int((nodes["node"] + 1).to_numpy().max(initial=self._next_node))
        self._write(f"--nodes={':'.join(labels)}", nodes)

    def add_edges(self, edge_type: str, edges: pl.DataFrame) -> None:
        """`start` and `end` are nodes' numbers, and the other columns are properties."""
        self._write(f"--relationships={edge_type}", edges)

    def run(self, writer: Writer) -> bool:
        """Put the graph in place. If someone has stored something meanwhile, do nothing and return False."""
        server = writer.graph.managed
        assert server
        for row in writer.rows("import/bookkeeping"):
            properties = {key: value for key, value in row["properties"].items() if value not in (None, [])}
            self.add_nodes(row["labels"], pl.DataFrame([{"node": self._next_node, **properties}]))
        writer.rows("import/announce")
        with progress("Importing", None), server.imported(self._folder, self._options()) as new_data:
            writer.hold_off_other_writers()
            log_digest = server.log_digest()
            # A commit is logged before it can be read, so those under way must end before the check.
            is_unused = _others_finish(writer) and can_import(writer)
            is_in_place = is_unused and server.swap_in(new_data, log_digest)
            writer.end()
        writer.graph.reconnect()
        writer.check_lease()
        if is_in_place:
            for key, lists in self._late_lists:
                batches = bulk.batches(lists.to_arrow())
                bulk.write(writer, "import/lists", batches, "Completing concepts", len(lists), key=key)
            create_schema(writer)
        return is_in_place

    def _options(self) -> list[str]:
        return [
            *self._file_options,
            "--id-type=actual",
            f"--array-delimiter=U+{ord(LIST_SEPARATOR):04X}",
            f"--multiline-fields={str(self._has_line_breaks).lower()}",
            f"--read-buffer-size={max(LEAST_BUFFER_BYTES, 4 * self._longest_row)}",
            "--bad-tolerance=0",
        ]

    def _join_lists(self, nodes: pl.DataFrame, key: str) -> pl.DataFrame:
        """Turn lists of texts into cells. Those that the importer would drop or split are left for Cypher."""
        lists = nodes[key]
        cells = lists.list.join(LIST_SEPARATOR)
        items_read = cells.str.count_matches(LIST_SEPARATOR, literal=True) + 1
        is_late = (cells == "") | (items_read != lists.list.len())
        if is_late.any():
            self._late_lists.append((key, nodes.select("node", list=key).filter(is_late)))
        return nodes.drop(key).with_columns(pl.when(~is_late).then(cells).alias(f"{key}:string[]"))

    def _write(self, option: str, table: pl.DataFrame) -> None:
        if table.is_empty():
            return
        texts = pl.col(pl.String)
        line_breaks = pl.any_horizontal(pl.lit(False), texts.str.contains(r"[\r\n]"))
        self._has_line_breaks |= table.select(line_breaks.any()).item()
        row_bytes = pl.sum_horizontal(pl.lit(0), texts.str.len_bytes())
        self._longest_row = max(self._longest_row, table.select(row_bytes.max()).item())
        name = f"{len(self._file_options)}.csv"
        headers = {column: _header(column, kind) for column, kind in table.schema.items()}
        try:
            table.rename(headers).write_csv(self._folder / name)
        except OSError as error:
            raise UmlsimError(f"Cannot write working files in {self._folder}: {error}") from error
        self._file_options.append(f"{option}={name}")


def _others_finish(writer: Writer) -> bool:
    deadline = time.monotonic() + OPEN_TRANSACTION_SECONDS
    while writer.rows("import/open_transactions"):
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True


def _header(column: str, kind: pl.DataType) -> str:
    if column in _ID_COLUMNS or column.endswith("[]"):
        return _ID_COLUMNS.get(column, column)
    return f"{column}:{_TYPES[kind.to_python()]}"
