"""The files of a UMLS release, and their columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import polars as pl

from umlsim_common.errors import InputError, InputWarning
from umlsim_common.files import InputFile
from umlsim_common.progress import progress, warn
from umlsim_loader.readers.delimited import TableLayout, read_blocks

FULL_DOWNLOAD = "the Metathesaurus zip (such as umls-2026AA-metathesaurus-full.zip)"


def _layout(columns: str, numbers: Sequence[str] = ()) -> TableLayout:
    """The columns in lower case are read. A bar follows the last one too."""
    names = columns.split()
    return TableLayout("|", [*names, "END"], [name for name in names if name.islower()], numbers)


LAYOUTS = {
    "MRCONSO": _layout(
        "id lat ts LUI stt SUI ispref aui SAUI SCUI SDUI source tty code text SRL suppress CVF"
    ),
    "MRREL": _layout("end AUI1 STYPE1 rel start AUI2 STYPE2 rela RUI SRUI source SL RG DIR suppress CVF"),
    "MRDEF": _layout("id AUI ATUI SATUI source text suppress CVF"),
    "MRSTY": _layout("id TUI STN type ATUI CVF"),
    "MRRANK": _layout("rank source tty SUPPRESS", numbers=["rank"]),
    "MRCUI": _layout("id VER rel RELA MAPREASON successor MAPIN"),
    "MRDOC": _layout("KEY value type explanation"),
    "MRSAB": _layout(
        "VCUI RCUI VSAB RSAB SON SF SVER VSTART VEND since RMETA SLC SCC SRL TFR CFR CXTY TTYL ATNL LAT "
        "CENC CURVER SABIN SSN SCIT"
    ),
    "MRFILES": _layout("file DES FMT CLS rows BTS"),
    "SRDEF": _layout("kind UI name STN text EX UN NH ABR RIN"),
}
SUPPRESSED = pl.col("suppress").is_in(["O", "Y", "E"])


def table_of(file: InputFile) -> str | None:
    name = file.name.upper()
    table = name.removesuffix(".RRF")
    return table if table in LAYOUTS and (table != name or table == "SRDEF") else None


class Package:
    """The tables of one release. It counts the rows that it reads."""

    def __init__(self, files: Sequence[InputFile]) -> None:
        self.read: Counter[str] = Counter()
        self._files: dict[str | None, InputFile] = {}
        for file in files:
            if (other := self._files.setdefault(table_of(file), file)) != file:
                raise InputError(f"Found two releases of the UMLS, {other} and {file}. Load one at a time.")
        if "MRCONSO" not in self._files:
            raise InputError(
                f"There is no MRCONSO.RRF with {files[0]}. Load the whole META folder, or {FULL_DOWNLOAD}; "
                "the installer's .nlm archives cannot be read."
            )
        if "MRREL" not in self._files:
            raise InputError(
                f"{self._files['MRCONSO']} comes without MRREL.RRF, as in the names-only download, so there "
                f"is no hierarchy. Load the whole META folder, or {FULL_DOWNLOAD}."
            )
        # An installed release keeps its semantic network beside the META folder.
        beside = self._files["MRCONSO"].path.resolve().parent.parent / "NET" / "SRDEF"
        if not self._files["MRCONSO"].member and beside.is_file():
            self._files.setdefault("SRDEF", InputFile(beside))
        self._listed_rows = dict(
            pl.concat(read_blocks(self._files.get("MRFILES"), LAYOUTS["MRFILES"])).rows()
        )

    def blocks(self, table: str) -> Iterator[pl.DataFrame]:
        file = self._files.get(table)
        total = 0
        with progress(f"Reading {table}", file.size if file else 0) as advance:
            for rows in read_blocks(file, LAYOUTS[table], advance):
                total += rows.height
                yield rows
        if file:
            self.read[f"{table} rows"] = total
            listed = self._listed_rows.get(f"{table}.RRF", "")
            if listed.isdecimal() and int(listed) != total:
                problem = f"{file} has {total:,} rows, but MRFILES.RRF lists {int(listed):,}."
                warn(f"{problem} Is it cut short?", InputWarning)

    def table(self, table: str) -> pl.DataFrame:
        return pl.concat(self.blocks(table))

    def likely_version(self) -> str:
        """The release that the path names, or else the last one that brought in a source."""
        file = self._files["MRCONSO"]
        named = re.findall(r"(?<!\d)(?:19|20)\d\dA[A-D](?![A-Z])", f"{file.path.resolve()} {file}".upper())
        return str(named[-1] if named else max(self.table("MRSAB")["since"], default=""))
