"""The largest table that is read. Each limit is far above any real file."""

from umlsim_common.errors import LimitExceeded

MAX_BYTES = 1 << 30
MAX_COLUMNS = 16_384
MAX_CELLS = 100_000_000


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise LimitExceeded(f"it is over the limit of {MAX_BYTES >> 20:,} MiB, uncompressed. Split it.")


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise LimitExceeded(f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")
    if rows * columns > MAX_CELLS:
        raise LimitExceeded(f"it has {rows * columns:,} cells, and the limit is {MAX_CELLS:,}. Split it.")
