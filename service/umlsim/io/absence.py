"""The rows of a user's table that record a sign as absent, or as not assessed."""

import re
from typing import NamedTuple

import pandas as pd

from umlsim.io.columns import fault, option_of, refuse
from umlsim.io.roles import Column, Role, Table
from umlsim_common.errors import InputError

_NEGATIVE = (
    "(is ?)?(exclu(de|ded|sion)|absen(t|ce)|negat(ed|ion|ive)|neg|not|denie[ds]|ruled?[ _-]?out|unobserved)"
)
_POSITIVE = "(is ?)?(presen(t|ce)|observed|found|seen|affirmed|positive)"
STATUS = "^((hpo|term|sign|phenotype) )?(status|state)$|assertion|polarity"
_QUALIFIER = "qualifier|modifier"
_INCLUDE = "incl(ude|uded|usion)?"
_EXCLUDE = "excl(ude|uded|usion)?"
_ANSWERS = "^(value|answer|response|result)$"
"""As in a table that was melted from a column for each concept."""
_OF_THE_MEMBER = (
    "is|was|or|in|yes|no|y|flag|status|link|patient|proband|clinically"
    "|(hpo|term|concept|sign|symptom|finding|feature|phenotype|phenotypic)s?"
)
"""Beside these words, `positive` in a header is about the row's concept. Beside `hiv`, it may not be."""
_ABOUT_THE_MARK = "date|time|year|age|at|on|by|reason|criteria|comment|count|n"

EXCLUDED = Role("excluded", _NEGATIVE, _ABOUT_THE_MARK, optional=True, takes_all=True, repeats=True)
PRESENT = Role(
    "present", _POSITIVE, f"{_ABOUT_THE_MARK}|{_NEGATIVE}", optional=True, takes_all=True, repeats=True
)

_YES = r"true|t|yes|y|1([.,]0)?|x|\+|✓|✔|wahr|checked|ja|vrai|oui|verdadero|s[ií]"
_NO = r"false|f|no|n|0([.,]0)?|unchecked|falsch|nein|faux|non|falso"
_MINUS = "[-–—−]"
_MISSING_CODE = r"-\d+|7{2,4}|8{2,4}|9{1,4}"
_NO_VALUE = "na|n/a|#n/a|nan|null"
_UNKNOWN = (
    r"\?|unk(nown)?|unclear|uncertain|suspected|possible|n\.?[dr]\.?"
    "|not[ _-]?(assessed|available|done|examined|known|recorded|reported|tested)"
)
_UNSTATED = f"|none|{_MINUS}|{_NO_VALUE}|{_UNKNOWN}"
_SAYS_ABSENT = rf"{_NEGATIVE}|not[ _-]?{_POSITIVE}|refuted|(.*\|)?not\|.*|.*\|not"
_SAYS_PRESENT = f"{_POSITIVE}|pos|included|confirmed"
_SEVERITY = "mild|moderate|severe|profound"


class Marks(NamedTuple):
    absent: "pd.Series[bool]"
    unknown: "pd.Series[bool]"
    """Neither present nor absent, as "not assessed" says."""


def read_marks(table: Table) -> Marks:
    member = Column(table.frame, table.names["concept"][0], None)
    if "concept" not in table.chosen and EXCLUDED.heads(member):
        raise fault(
            table.frame,
            f"the concepts in the column {member.name!r} seem to be absent ones. "
            f"To use them all the same, give {option_of(table.frame, 'columns')} concept={member.name}.",
        )
    absent = pd.Series(False, table.frame.index)
    unknown = pd.Series(False, table.frame.index)
    for role in "excluded", "present":
        for column in table.columns(role):
            if role not in table.chosen and not _is_about_the_member(table, str(column.name)):
                raise _unclear_marks(column, f"{role}=")
            yes, no, says_absent, says_present, unstated = (
                _are(column, pattern)
                for pattern in (_YES, _NO, _SAYS_ABSENT, f"{_SAYS_PRESENT}|{_SEVERITY}", _UNSTATED)
            )
            unclear = ~(yes | no | says_absent | says_present | unstated)
            refuse(column, unclear.to_numpy(), "should be yes or no, true or false, or present or absent.")
            if role == "excluded":
                absent |= yes | says_absent
                unknown |= _are(column, _UNKNOWN)
            elif (column != "").any():
                is_unknown = _are(column, f"{_NO_VALUE}|{_UNKNOWN}")
                absent |= ~(yes | says_present | is_unknown)
                unknown |= is_unknown
    if table.chosen.isdisjoint(["excluded", "present"]):
        for name in table.others:
            if _marks_by_content(table, Column(table.frame, name, None)):
                absent |= _are(table.frame[name], _SAYS_ABSENT)
                # Where presence is spelt out, a missing value is not it.
                is_spelt_out = _are(table.frame[name], _SAYS_PRESENT).any()
                unknown |= _are(table.frame[name], f"{_UNKNOWN}|{_NO_VALUE}" if is_spelt_out else _UNKNOWN)
    return Marks(absent, unknown & ~absent)


def refuse_exclusions(table: Table) -> None:
    """Refuse a list that marks some of its rows as not to be included."""
    for column in (Column(table.frame, name, None) for name in table.others):
        is_excluded = _are(column.values, "exclude[ds]?|exclusion")
        if column.says(f"{_INCLUDE} (or )?{_EXCLUDE}|{_EXCLUDE} (or )?{_INCLUDE}"):
            is_excluded |= ~_are(column.values, f"|i|in|incl?|include[ds]?|inclusion|{_YES}")
        elif column.says(f"^(is |to )?{_EXCLUDE}( flag| code| y n)?$"):
            is_excluded |= _are(column.values, _YES)
        elif column.says(f"^(is |to )?{_INCLUDE}( flag| code| y n)?$"):
            is_excluded |= ~_are(column.values, f"{_YES}|include[ds]?") & bool(column.cells)
        reason = "excludes its code, but every code of a list is included. Remove such rows."
        refuse(column.values, is_excluded.to_numpy(), reason)
        if column.says("^(include|with) descendants$") and _are(column.values, _YES).any():
            reason = "leaves out its descendants, but all codes of a list are treated alike. Split the list."
            refuse(column.values, _are(column.values, _NO).to_numpy(), reason)


def says_yes(column: "pd.Series[str]") -> "pd.Series[bool]":
    """For a column of yes and no, in any of the usual words."""
    yes = _are(column, _YES)
    refuse(column, (~yes & ~_are(column, f"{_NO}|{_UNSTATED}")).to_numpy(), "should be true or false.")
    return yes


def _marks_by_content(table: Table, column: Column) -> bool:
    """Whether a column with no role says, in words such as `absent`, which members are present.

    Those words and `NOT` are clear under any header. `yes` and `no` are not, so they are refused.
    """
    cells = column.values
    says_absent = _are(cells, _SAYS_ABSENT)
    has_present = bool(_are(cells, _SAYS_PRESENT).any())
    is_answer = _are(
        cells, f"{_YES}|{_NO}|{_MINUS}" if has_present and not says_absent.any() else f"{_YES}|{_NO}"
    )
    is_word = says_absent | _are(cells, f"{_SAYS_PRESENT}|{_SEVERITY}|{_UNSTATED}")
    is_status = column.says(STATUS)
    is_marks = is_status or column.says(f"{_QUALIFIER}|{_ANSWERS}")
    # A stray remark does not hide a column of yes and no. A column of numbers may hold 0 and 1 by chance.
    is_other = ~(is_answer | is_word)
    few_others = is_answer.sum()
    if column.is_numeric and not is_marks:
        few_others = _are(cells, _MISSING_CODE).sum() if _are(cells, _NO).any() else 0
    is_flag = is_answer.any() and is_other.sum() <= few_others and not column.numbers_the_rows
    if not says_absent.any() and (not is_flag or column.says("age|onset|sex|gender")):
        doubts_some = is_status and _are(cells, _UNKNOWN).any() and (is_word.all() or _varies(table, cells))
        return bool(doubts_some) or (has_present and (is_marks or bool(is_word.all())))
    varies = _varies(table, cells)
    if is_flag:
        if not (varies or says_absent.any() or (is_marks and cells.nunique() > 1)):
            return False
    elif not is_answer.any() and (is_marks or (varies and is_word.all())):
        if is_status:
            refuse(cells, is_other.to_numpy(), "should be present, absent or unknown.")
        return True
    raise _unclear_marks(cells, "excluded=")


def _varies(table: Table, cells: "pd.Series[str]") -> bool:
    """A column that is constant within each set, such as `deceased`, describes the set and no member."""
    return bool((cells.groupby(table.column("set")).nunique() > 1).any())


def _is_about_the_member(table: Table, header: str) -> bool:
    usual_words = rf"\b({_NEGATIVE}|{_POSITIVE}|{_OF_THE_MEMBER})\b| "
    return any(not re.sub(usual_words, "", text) for text in Column(table.frame, header, None).spellings)


def _unclear_marks(cells: "pd.Series[str]", to_ignore: str) -> InputError:
    return fault(
        cells,
        f"the column {cells.name!r} may say which concepts are absent. Give "
        f"{option_of(cells, 'columns')} excluded={cells.name} or present={cells.name}, "
        f"or `{to_ignore}` if it does not.",
    )


def _are(cells: "pd.Series[str]", pattern: str) -> "pd.Series[bool]":
    return cells.str.fullmatch(f"(?:{pattern})", case=False)
