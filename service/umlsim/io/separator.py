"""Which separator a text file uses, if any."""

import csv
import re
from collections import Counter
from itertools import dropwhile

from umlsim.io.grid import Known
from umlsim.io.header import CONCEPT_WORDS, is_number, is_remark, words
from umlsim.io.listed_codes import codes_in
from umlsim_common.errors import InputError

NONE = "\x1e"
"""Stands for the separator of a file that has one column."""

_CANDIDATES = ("<>", "\t", ";", "|", ",")  # a tie goes to the one that is rarer inside cells
_PUNCTUATION = (",", ";")
_SAMPLE_LINES = 60
_SAMPLE_BYTES = 100_000  # under the csv module's limit on a cell
_QUOTED = re.compile(r'(?<![^\n\t;|, ])"(?:[^"]|"")*+"(?![^\n\t;|, ])')


def named_separator(name: str) -> str:
    spelt_out = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "none": NONE}
    separator = spelt_out.get(name.lower(), name)
    if not re.fullmatch(rf"<>|[\t{NONE} !#-~]", separator):
        raise InputError(f"the separator is one ASCII character, <>, tab, space or none, not {name!r}.")
    return separator


def find_separator(data: bytes, known: Known, is_list: bool) -> str:
    """Of the separators that most lines have, the one that yields the most text of known concepts."""
    text = data[:_SAMPLE_BYTES].decode(errors="ignore")
    if not all("\t" in line for line in text.split("\n")[:-1] if line):  # TSV can have stray quotes
        text = _QUOTED.sub(lambda cell: cell[0].replace("\n", " "), text)
    lines = [line for line in text.split("\n") if line.strip()]
    lines = ([line for line in lines if not is_remark(line)] or lines)[:_SAMPLE_LINES]
    if not lines:
        return NONE

    def is_one_concept(cell: str) -> bool:
        return known(cell) and not codes_in(cell)  # "p1;D005123" is a row, though a cell may list codes

    def concept_letters(separator: str) -> int:
        return sum(len(cell) for line in lines for cell in _split(line, separator) if is_one_concept(cell))

    def regular_lines(separator: str) -> int:
        widths = _widths(lines, separator)
        return widths.total() if separator == "\t" else max(widths.values())  # cells rarely hold tabs

    def is_only_punctuation(separator: str) -> bool:
        return separator in _PUNCTUATION and _is_punctuation(lines, separator)

    options = [separator for separator in _CANDIDATES if _may_separate(lines, separator, known)]
    if is_list:
        options = [separator for separator in options if not _are_phrases(lines, separator, known)]
        options = [separator for separator in options if not _are_code_lists(lines, separator, known)]
    if not options:
        return " " if _are_spaced_ids(lines) and concept_letters(" ") > concept_letters(NONE) else NONE
    # One that cuts every line alike, the header too, comes before one that only some cells hold.
    even = [one for one in options if regular_lines(one) == len(lines) and not is_only_punctuation(one)]
    best = max(even or options, key=lambda separator: (concept_letters(separator), regular_lines(separator)))
    return NONE if best in _PUNCTUATION and concept_letters(NONE) > concept_letters(best) else best


def _split(line: str, separator: str) -> list[str]:
    if separator == "<>" or line.count('"') % 2:
        return [cell.strip() for cell in line.split(separator)]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _widths(lines: list[str], separator: str) -> Counter[int]:
    """How many lines the separator cuts into two cells, into three, and so on."""
    return Counter(width for line in lines if (width := len(_split(line, separator))) > 1)


def _may_separate(lines: list[str], separator: str, known: Known) -> bool:
    widths = _widths(lines, separator)
    if not widths:
        return False
    if separator in _PUNCTUATION and _is_punctuation(lines, separator):
        if max(widths.values()) == len(lines):
            return True
        rows = (_split(line, separator) for line in lines)
        if not any(sum(known(cell) or is_number(cell) for cell in row) > 1 for row in rows):
            return False
    untitled = list(dropwhile(lambda line: separator not in line and not known(line.strip()), lines))
    return widths.total() * 2 >= len(untitled)


def _are_phrases(lines: list[str], separator: str, known: Known) -> bool:
    """Whether a list's commas are those of "red eyes, itchy": nothing else about it shows a table."""
    spaced = sum(f"{separator} " in line for line in lines)
    if separator not in _PUNCTUATION or spaced * 2 < sum(separator in line for line in lines):
        return False
    rows = [_split(line, separator) for line in lines]
    if len(rows) == 1:
        return not all(map(known, rows[0]))
    if len(set(map(len, rows))) > 1:
        return True
    has_header = any(len(words(cell)) < 3 and {*words(cell)[-1:]} & {*CONCEPT_WORDS} for cell in rows[0])
    has_ids = any(
        all(re.fullmatch(r"\S*\d", cell) for cell in cells[1:]) for cells in zip(*rows, strict=True)
    )
    is_quoted = all(line.count(separator) >= len(rows[0]) or f"{separator} " not in line for line in lines)
    return not (has_header or has_ids or is_quoted)


def _are_code_lists(lines: list[str], separator: str, known: Known) -> bool:
    """Whether the lines are cells of one column, each with its own number of codes: "I10;E11.9", "J45"."""
    are_uneven = len({len(_split(line, separator)) for line in lines}) > 1
    listed = (codes_in(line) for line in lines if separator in line)
    return are_uneven and all(codes and all(map(known, codes)) for codes in listed)


def _are_spaced_ids(lines: list[str]) -> bool:
    rows = [line.split() for line in lines[1:] or lines]
    return len(set(map(len, rows))) == 1 and all(re.search(r"\d", word) for row in rows for word in row)


def _is_punctuation(lines: list[str], separator: str) -> bool:
    """Whether it occurs only as in "Anemia, Aplastic" and "1,2-Dipalmitoylphosphatidylcholine"."""
    text = re.sub(r"\b\w'?(,\w'?){1,20}-", "", "\n".join(lines))
    return not re.search(f"{separator}(?! )", text)
