"""Tables kept on disk in parts, so that one part at a time is in memory."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

import polars as pl

from umlsim_common.errors import UmlsimError

ROW_GROUP = 50_000


class Spill:
    """Rows on disk in named partitions. `scan` concatenates the partitions in the order of their names."""

    def __init__(self, scratch: Path) -> None:
        scratch.mkdir(parents=True, exist_ok=True)
        self._folder = Path(mkdtemp(dir=scratch))
        self._numbers = count()
        self._files: dict[str, list[Path]] = defaultdict(list)
        self._empty = pl.DataFrame()

    @property
    def parts(self) -> list[str]:
        return sorted(self._files)

    def add(self, part: str, rows: pl.DataFrame) -> None:
        self._empty = rows.clear()
        if rows.is_empty():
            return
        path = self._folder / f"{next(self._numbers)}.parquet"
        try:
            rows.write_parquet(path, compression="lz4", row_group_size=ROW_GROUP)
        except (OSError, pl.exceptions.ComputeError) as error:
            raise UmlsimError(f"Cannot write working files in {self._folder}: {error}") from error
        self._files[part].append(path)

    def scatter(self, rows: pl.DataFrame, part: pl.Expr) -> None:
        """Add each row to the part that the expression names."""
        self._empty = rows.clear()
        groups = rows.with_columns(_part=part).partition_by("_part", as_dict=True, include_key=False)
        for (name,), group in groups.items():
            self.add(str(name), group)

    def read(self, part: str) -> pl.DataFrame:
        return self._scan(self._files.get(part, [])).collect()

    def take(self, part: str) -> pl.DataFrame:
        """Remove a part from the disk and return it."""
        rows = self.read(part)
        for path in self._files.pop(part, []):
            path.unlink()
        return rows

    def scan(self) -> pl.LazyFrame:
        return self._scan(path for part in self.parts for path in self._files[part])

    def _scan(self, paths: Iterable[Path]) -> pl.LazyFrame:
        files = list(paths)
        return pl.scan_parquet(files, glob=False, hive_partitioning=False) if files else self._empty.lazy()
