"""Which of a table's first rows are titles, and whether the next is a header."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from umlsim.io.grid import Known

Row = Sequence[str]

CONCEPT_WORDS = ("concept", "term", "cui", "id", "code", "word", "name", "ui", "sctid", "identifier", "label")
_OTHER_WORDS = (
    *("score", "count", "rating", "mean", "value", "note", "comment", "source", "target"),
    *("first", "second", "left", "right", "from", "to", "qualifier", "evidence", "aspect", "frequency"),
    *("description", "include", "exclude"),
)
# These words can also be concepts, so they count as headers only if the whole row has usual header words.
_TOPICS = re.compile(
    r"(drug|medication|medicine|chemical|compound|treatment|therapy|intervention|procedure|disease|disorder"
    r"|diagnos[ie]s|condition|indication|problem|symptom|sign|finding|phenotype|gene|protein|anatomy|organ"
    r"|exposure|outcome|cause|effect|sideeffect|adverseevent|reaction|parent|child|query|candidate|phrase"
    r"|text|entity|item|subject|object|hpo|go|mesh|snomed|patient|x|y"
    r"|dx|icd|case|sample|participant|visit|encounter|mrn)s?"
)
_ATTRIBUTES = {"onset", "severity", "sex", "age", "status", "site"}
"""These are concepts too, but do not count against a header."""
_ICD = re.compile(r"icd[ _-]?(9|10|11)([ _-]?cm)?([ _-]?code)?s?", re.IGNORECASE)
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "null", "none", "nd", "missing", "inf", "-inf", ""}
_MAX_TITLES = 20
_NUMBER = re.compile(r"[+-]?[\d.,' ]*\d[\d.,]*([eE][+-]?\d+)?")
_PERL_SETTING = re.compile(r"(SMOOTH\s*:|(SAB|REL|RELA|N)\s*::)", re.IGNORECASE)
_ID = re.compile(r"[A-Za-z]+[:_]?\d{4,}|\d{6,}|0\d+")

# The weight of each kind of evidence that a row is a header. The sum must exceed `_HEADER_THRESHOLD`.
_OVER_QUANTITIES = 6
_OVER_ROW_NUMBERS = 3
_USUAL_WORD = 2
_OVER_IDS = 1
_NUMERIC = -1
_CONCEPT = -2
_LIKE_ITS_COLUMN = -4
_HEADER_THRESHOLD = 1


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
    return cell.startswith(("#", "!", "sep=")) or _PERL_SETTING.match(cell) is not None


def stated_top(rows: Sequence[Row], has_header: bool, known: Known) -> Top:
    """Where the user says whether there is a header, only comments and a header's titles are skipped."""
    filled = [sum(map(bool, row)) for row in rows]
    for index, row in enumerate(rows):
        is_title = has_header and filled[index] == 1 < max(filled) and bool(row[0])
        if not is_title and not _is_comment(row, filled[-1], known):
            return Top(index, has_header)
    return Top(len(rows), False)


def find_top(rows: Sequence[Row], apart: Sequence[bool], expect: Collection[str], known: Known) -> Top:
    """Find the titles and the header. When in doubt, a row is data.

    `rows` are the first non-empty rows, and `apart` marks those that are set off from the next.
    """
    detector = _HeaderDetector(expect, known)
    filled = [sum(map(bool, row)) for row in rows]
    is_wide = max(filled) > 1
    # Three counts of leading rows.
    remarks = 0  # comments
    lone_rows = 0  # those, and the rows of a single cell that follow them
    titles = 0  # those of `lone_rows` to skip even if no header follows
    for index, row in enumerate(rows):
        named = detector.named(row)
        if index == remarks and named < 2 and _is_comment(row, filled[-1], known):
            remarks = lone_rows = titles = index + 1
            continue
        below = rows[index + 1 :]
        is_lone = is_wide and filled[index] == 1 and not _is_over_row_numbers(row, below)
        # After rows that might be data, accept a header only if most of its cells are usual header words.
        may_head = not is_lone and (index == lone_rows or named * 2 > filled[index])
        if may_head and detector.is_header(row, below):
            if below and detector.named(below[0]) > max(1, named) and detector.is_header(below[0], below[1:]):
                return Top(index + 1, True)  # this row only groups the columns
            # A header's word can be a concept too, as `onset` and `frequency` are in HPO.
            return Top(index, True, sure=named == filled[index] or named > sum(map(known, row)))
        if any(map(known, row)) or index >= remarks + _MAX_TITLES:
            break
        # Two concepts with the wrong separator between them are a mistyped pair.
        is_pair = all(known(part.strip()) for part in re.split(r"[,;|\t]|<>", "".join(row)))
        if is_lone and index == lone_rows and not is_pair:
            lone_rows += 1
            titles = lone_rows if apart[index] else titles
    return Top(titles, False)


class _HeaderDetector:
    def __init__(self, expect: Collection[str], known: Known) -> None:
        self._usual = re.compile("|".join(f"({word})s?" for word in (*CONCEPT_WORDS, *_OTHER_WORDS, *expect)))
        self._known = known

    def named(self, row: Row) -> int:
        cells = [cell for cell in row if cell]
        if all(self._is_usual(cell, row) or _is_topic(cell) for cell in cells):
            return len(cells)
        return sum(self._is_usual(cell, row) for cell in cells)

    def is_header(self, row: Row, below: Sequence[Row]) -> bool:
        others = [other for other in below if other != row]  # joined files repeat their header
        is_numbered = any(
            _shape(cell) == _shape(other[i]) != cell for other in others for i, cell in enumerate(row)
        )  # as `patient1` is above `patient2`
        if self.named(row) == sum(map(bool, row)) and not is_numbered:
            return True
        weights = (self._weight(cell, row, [r[i] for r in below]) for i, cell in enumerate(row) if cell)
        return sum(weights) + _OVER_ROW_NUMBERS * _is_over_row_numbers(row, below) > _HEADER_THRESHOLD

    def _weight(self, cell: str, row: Row, below: list[str]) -> int:
        values = [other for other in below if other.casefold() not in _NO_VALUE]
        over_numbers = bool(values) and sum(map(is_number, values)) >= 0.8 * len(values)
        if _shape(cell) in map(_shape, values) or (is_number(cell) and over_numbers):
            return _LIKE_ITS_COLUMN
        if is_number(cell):
            return _NUMERIC
        if (not words(cell) and cell != "#") or cell.casefold() in _NO_VALUE | _ATTRIBUTES:
            return 0
        over_ids = bool(values) and all(map(_ID.fullmatch, values))
        if over_numbers and not over_ids and sum(map(self._known, values)) * 2 <= len(values):
            return _OVER_QUANTITIES
        if self._is_usual(cell, row):
            return _USUAL_WORD
        if self._known(cell):
            return _CONCEPT
        return _OVER_IDS if (over_ids or over_numbers) and not re.search(r"\d{3}", cell) else 0

    def _is_usual(self, cell: str, row: Row) -> bool:
        parts = words(cell)
        if not parts or re.search(r"\d{3}", cell):
            return False
        if parts in (["a"], ["b"]):
            return {"a", "b"} <= {other.casefold() for other in row}
        if self._usual.fullmatch(" ".join(parts)) or _ICD.fullmatch(cell):
            return True
        compound = len(parts) == 2 or " " not in cell
        return compound and parts[-1] in CONCEPT_WORDS and not self._known(cell)


def _is_topic(cell: str) -> bool:
    return _TOPICS.fullmatch("".join(words(cell))) is not None and not re.search(r"\d\d", cell)


def _is_comment(row: Row, width: int, known: Known) -> bool:
    """Whether a row is a comment. `#1,heart,lung` looks like one, but is data."""
    cells = [cell for cell in row if cell]
    if _PERL_SETTING.match(cells[0]):
        return True
    may_be_data = len(cells) == width > 1 and not cells[0].startswith("# ")
    return is_remark(cells[0]) and not may_be_data and not any(map(known, cells))


def _is_over_row_numbers(row: Row, below: Sequence[Row]) -> bool:
    """Whether the corner is empty above 0, 1, 2 or 1, 2, 3, as pandas and R write a table."""
    firsts = [other[0] for other in below]
    counting = ([str(start + step) for step in range(len(below))] for start in (0, 1))
    return not row[0] and bool(firsts) and firsts in counting


def _shape(cell: str) -> str:
    """The cell with each run of digits replaced by 0. The ids in a column share this pattern."""
    return re.sub(r"\d+", "0", cell[:200])
