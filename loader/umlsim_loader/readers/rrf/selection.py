"""The sources, languages and suppressed rows that the user chose to keep of a UMLS release."""

from collections import Counter
from collections.abc import Collection, Sequence

import polars as pl

from umlsim_common.errors import InputError
from umlsim_loader.readers.rrf.package import SUPPRESSED
from umlsim_loader.readers.tables import keep
from umlsim_loader.release import ReadOptions

_RENAMED = {"SNOMEDCT": "SNOMEDCT_US", "SNOMEDCT_US": "SNOMEDCT"}


class Subset:
    def __init__(
        self,
        options: ReadOptions,
        sources: Collection[str],
        languages: Collection[str],
        left_out: Counter[str],
    ) -> None:
        """Check the options against the sources and languages that are present."""
        self.scratch = options.scratch
        self.left_out = left_out
        self.sources = _choose("source", options.sources, sources) or sorted(sources)
        self.languages = _choose("language", options.languages, languages)
        self.in_sources = pl.col("source").is_in(self.sources) if options.sources else pl.lit(True)
        self.in_languages = pl.col("lat").is_in(self.languages) if self.languages else pl.lit(True)
        self._usable = pl.lit(True) if options.suppressed else ~SUPPRESSED

    def rows(self, rows: pl.DataFrame, what: str) -> pl.DataFrame:
        rows = keep(rows, self.in_sources, self.left_out, f"{what} of other sources")
        return self.usable(rows, what)

    def usable(self, rows: pl.DataFrame, what: str) -> pl.DataFrame:
        return keep(rows, self._usable, self.left_out, f"suppressed {what}")


def _choose(kind: str, wanted: Sequence[str], present: Collection[str]) -> list[str]:
    spelled = {name.upper(): name for name in present}
    chosen = []
    for name in wanted:
        key = name.strip().upper()
        if not (found := spelled.get(key) or spelled.get(_RENAMED.get(key, ""))):
            raise InputError(f"This release has no {kind} {name!r}. Present: {', '.join(sorted(present))}.")
        chosen.append(found)
    return list(dict.fromkeys(chosen))
