"""Which separator a text file uses, if any."""

import csv
import re
from collections import Counter
from itertools import dropwhile

from umlsim.files.grid import COMMENT_MARKS, Known

NONE = "\x1e"
"""Stands for the separator of a file that has one column."""

_CANDIDATES = ("<>", "\t", ";", "|", ",")  # a tie goes to the one that is rarer inside cells
_SAMPLE_LINES = 60
_SAMPLE_BYTES = 100_000  # under the csv module's limit on a cell
_QUOTED = re.compile(r'(?<![^\n\t;|, ])"(?:[^"]|"")*+"(?![^\n\t;|, ])')


def find_separator(data: bytes, known: Known) -> str:
    """Of the separators that most lines have, the one that leaves the most concepts whole."""
    text = data[:_SAMPLE_BYTES].decode(errors="ignore")
    text = _QUOTED.sub(lambda cell: cell[0].replace("\n", " "), text)
    lines = [line for line in text.split("\n") if line.strip()]
    lines = (list(dropwhile(lambda line: line.startswith(COMMENT_MARKS), lines)) or lines)[:_SAMPLE_LINES]
    if not lines:
        return NONE

    def concept_letters(separator: str) -> int:
        return sum(len(cell) for line in lines for cell in _split(line, separator) if known(cell))

    regularity = {separator: _regularity(lines, separator, known) for separator in _CANDIDATES}
    options = [separator for separator in _CANDIDATES if regularity[separator] >= 0.5]
    if not options:
        spaced = len({len(line.split()) for line in lines[1:] or lines}) == 1
        ids = all(re.search(r"\d", word) for line in lines[1:] or lines for word in line.split())
        return " " if spaced and ids and concept_letters(" ") > concept_letters(NONE) else NONE
    if options == ["\t"] or options == ["<>"]:
        return options[0]
    best = max(options, key=lambda separator: (concept_letters(separator), regularity[separator]))
    return NONE if best in ",;" and concept_letters(NONE) > concept_letters(best) else best


def _split(line: str, separator: str) -> list[str]:
    if separator == "<>":
        return [cell.strip() for cell in line.split(separator)]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _regularity(lines: list[str], separator: str, known: Known) -> float:
    """The share of lines that the separator cuts into the usual number of cells."""
    rows = [_split(line, separator) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    usual = max(widths.values())
    if separator in ",;" and _is_punctuation(lines, separator):
        concepts = any(len(row) > 1 and sum(map(known, row)) > 1 for row in rows)
        if not concepts:
            pairs_with_numbers = all(row[-1][:1].isdigit() for row in rows[-usual:]) and usual > 1
            return usual / len(rows) if usual == len(rows) or pairs_with_numbers else 0
    untitled = list(dropwhile(lambda row: len(row) == 1 and not known(row[0]), rows))
    share = usual / len(untitled)
    return max(share, 0.5) if widths.total() * 2 >= len(untitled) else share


def _is_punctuation(lines: list[str], separator: str) -> bool:
    """Whether it only stands as it does in "Anemia, Aplastic" and "1,2-Dipalmitoylphosphatidylcholine"."""
    text = re.sub(r"\b\w'?(,\w'?)+-", "", "\n".join(lines))
    return not re.search(f"{separator}(?! )", text)
