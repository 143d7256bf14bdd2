"""Which of a table's first rows are titles, and whether the next is a header."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from umlsim.files.grid import COMMENT_MARKS, Known

Row = Sequence[str]

CONCEPT_WORDS = ("concept", "term", "cui", "id", "code", "word", "name", "ui", "sctid", "identifier", "label")
_OTHER_WORDS = ("score", "count", "rating", "mean", "value", "note", "comment", "source", "target")
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "null", "none", "nd", "missing", "inf"}
_MAX_TITLES = 20
_NUMBER = re.compile(r"[+-]?[\d.,' ]*\d[\d.,]*([eE][+-]?\d+)?")
_PERL_SETTING = re.compile(r"(SMOOTH\s*:|(SAB|REL|RELA|N)\s*::)", re.IGNORECASE)


@dataclass(frozen=True)
class Top:
    titles: int
    """The number of rows above the table."""
    has_header: bool
    sure: bool = True


def words(name: str) -> list[str]:
    """`ConceptID_2` gives concept, id: the words of a column's name, without the mark of its side."""
    found = [word.casefold() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*", name)]
    return found[:-1] if len(found) > 1 and found[-1] in ("a", "b") else found


def is_number(cell: str) -> bool:
    return len(cell) < 50 and _NUMBER.fullmatch(cell) is not None


def is_remark(cell: str) -> bool:
    """Whether a line that begins so is a comment, or one of the settings above the Perl's counts."""
    return cell.startswith((*COMMENT_MARKS, "sep=")) or _PERL_SETTING.match(cell) is not None


def find_top(rows: Sequence[Row], expect: Collection[str], known: Known) -> Top:
    """`rows` are the first rows that hold anything. In doubt, a row is data."""
    judge = _Judge(expect, known)
    filled = [sum(map(bool, row)) for row in rows]
    is_wide = max(filled) > 1
    first = 0  # the first row that is not plainly a title
    remarks = 0
    for index, row in enumerate(rows):
        lead = next(filter(None, row))
        votes = judge.votes(row, rows[index + 1 :])
        if index == remarks and is_remark(lead) and not (filled[index] > 1 and judge.named(row) > 1):
            first = remarks = index + 1
            continue
        lone = is_wide and filled[index] == 1
        if (
            lone
            and filled[index + 1 : index + 2] != []
            and not judge.heads_index_table(row, rows[index + 1 :])
        ):
            votes = 0
        # Rows that might be data give way only to a header in the usual words.
        if votes > 0 and (index == first or judge.named(row) * 2 > filled[index]):
            return Top(index, True, sure=votes > 1 or judge.is_plain_header(row))
        if any(map(known, row)) or index >= remarks + _MAX_TITLES:
            break
        if lone and index == first and not _like_any(lead, [r[row.index(lead)] for r in rows[index + 1 :]]):
            first += 1
    return Top(first, False)


class _Judge:
    def __init__(self, expect: Collection[str], known: Known) -> None:
        self._usual = {"".join(words(name)) for name in (*CONCEPT_WORDS, *_OTHER_WORDS, *expect)} - {""}
        self._known = known

    def named(self, row: Row) -> int:
        return sum(self._is_usual(cell, row) for cell in row)

    def is_plain_header(self, row: Row) -> bool:
        return all(self._is_usual(cell, row) and not self._known(cell) for cell in row if cell)

    def heads_index_table(self, row: Row, below: Sequence[Row]) -> bool:
        """A single name over row numbers and one column, as pandas and R write a list."""
        return len(row) == 2 and not row[0] and all(is_number(other[0]) for other in below)

    def votes(self, row: Row, below: Sequence[Row]) -> int:
        """Above zero when more speaks for a header than for data."""
        return sum(self._vote(cell, row, [r[i] for r in below if r[i]]) for i, cell in enumerate(row) if cell)

    def _vote(self, cell: str, row: Row, below: list[str]) -> int:
        if is_number(cell) or _like_any(cell, below):
            return -1
        if not words(cell) or cell.casefold() in _NO_VALUE:
            return 0
        values = [other for other in below if other.casefold() not in _NO_VALUE]
        over_numbers = bool(values) and sum(map(is_number, values)) >= 0.8 * len(values)
        if self._is_usual(cell, row):
            return 3 if over_numbers else 1
        if self._known(cell):
            return -1
        over_ids = bool(values) and all(re.fullmatch(r"[A-Za-z]+[:_]?\d{4,}", other) for other in values)
        return int(over_numbers or (over_ids and not re.search(r"\d{3}", cell)))

    def _is_usual(self, cell: str, row: Row) -> bool:
        parts = words(cell)
        if not parts or re.search(r"\d{3}", cell):
            return False
        if "".join(parts) in self._usual:
            return True
        if cell.casefold() in ("a", "b"):
            return {"a", "b"} <= {other.casefold() for other in row}
        compound = len(parts) == 2 or " " not in cell
        return compound and parts[-1] in CONCEPT_WORDS and not self._known(cell)


def _like_any(cell: str, others: Sequence[str]) -> bool:
    """Whether the cell comes again, but for its digits, as ids and the names of sets do."""
    return _shape(cell) in map(_shape, others)


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell[:200])
