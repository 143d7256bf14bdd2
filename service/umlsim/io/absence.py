"""The rows of a user's table that record a sign as absent."""

import pandas as pd

from umlsim.io.columns import fault, option_of, refuse
from umlsim.io.roles import Column, Role, Table

_NEGATIVE = (
    "(is ?)?(exclu(de|ded|sion)|absen(t|ce)|negat(ed|ion|ive)|neg|not|denie[ds]|ruled? ?out|unobserved)"
)
_POSITIVE = "(is ?)?(presen(t|ce)|observed|found|seen|affirmed|positive)"
_STATUS = "^((hpo|term|sign|phenotype) )?(status|state)$|qualifier|modifier|assertion|polarity"
_ABOUT_THE_MARK = "date|time|year|age|at|on|by|reason|criteria|comment|count|n"

EXCLUDED = Role("excluded", _NEGATIVE, _ABOUT_THE_MARK, optional=True, takes_all=True, repeats=True)
PRESENT = Role(
    "present", _POSITIVE, f"{_ABOUT_THE_MARK}|{_NEGATIVE}", optional=True, takes_all=True, repeats=True
)

_YES = r"true|t|yes|y|1([.,]0)?|x|\+|✓|✔|wahr|ja|vrai|oui|verdadero|s[ií]"
_NO = r"false|f|no|n|0([.,]0)?|falsch|nein|faux|non|falso"
_UNSTATED = r"|-|\?|na|n/a|#n/a|nan|null|none|unknown"
_SAYS_ABSENT = rf"{_NEGATIVE}|not[ _-]?{_POSITIVE}|refuted|(.*\|)?not\|.*|.*\|not"
_SAYS_PRESENT = f"{_POSITIVE}|pos|included|confirmed"


def absent_rows(table: Table) -> "pd.Series[bool]":
    member = Column(table.frame, table.names["concept"][0], None)
    if "concept" not in table.chosen and EXCLUDED.heads(member):
        raise fault(
            table.frame,
            f"the concepts in the column {member.name!r} seem to be absent ones. "
            f"To use them all the same, give {option_of(table.frame, 'columns')} concept={member.name}.",
        )
    absent = pd.Series(False, table.frame.index)
    for role in "excluded", "present":
        for column in table.columns(role):
            yes, no, says_absent, says_present, unstated = (
                _are(column, pattern) for pattern in (_YES, _NO, _SAYS_ABSENT, _SAYS_PRESENT, _UNSTATED)
            )
            unclear = ~(yes | no | says_absent | says_present | unstated)
            refuse(column, unclear.to_numpy(), "should be yes or no, true or false, or present or absent.")
            if role == "excluded":
                absent |= yes | says_absent
            elif (column != "").any():
                absent |= ~(yes | says_present)
    if table.chosen.isdisjoint(["excluded", "present"]):
        for name in table.others:
            absent |= _absent_by_content(table, Column(table.frame, name, None))
    return absent


def says_yes(column: "pd.Series[str]") -> "pd.Series[bool]":
    """For a column of yes and no, in any of the usual words."""
    yes = _are(column, _YES)
    refuse(column, (~yes & ~_are(column, f"{_NO}|{_UNSTATED}")).to_numpy(), "should be true or false.")
    return yes


def _absent_by_content(table: Table, column: Column) -> "pd.Series[bool]":
    """Read a column with no role. `absent` and `NOT` are clear under any header; `yes` and `no` are not."""
    cells = column.values
    says_absent = _are(cells, _SAYS_ABSENT)
    is_answer = _are(cells, f"{_YES}|{_NO}")
    is_word = says_absent | _are(cells, f"{_SAYS_PRESENT}|{_UNSTATED}")
    is_flag = is_answer.any() and (is_answer | is_word).all() and not column.numbers_the_rows
    if not says_absent.any() and (not is_flag or column.says("age|onset|sex|gender")):
        return says_absent
    # A column that is constant within each set, such as `deceased`, describes the set and not its members.
    varies = (cells.groupby(table.column("set")).nunique() > 1).any()
    is_status = column.says(_STATUS)
    if is_flag:
        is_doubtful = varies or says_absent.any() or (is_status and cells.nunique() > 1)
    elif is_status or (varies and is_word.all()):
        return says_absent
    else:
        is_doubtful = True
    if is_doubtful:
        raise fault(
            cells,
            f"the column {column.name!r} may say which concepts are absent. Give "
            f"{option_of(cells, 'columns')} excluded={column.name} or present={column.name}, "
            "or `excluded=` if it does not.",
        )
    return pd.Series(False, cells.index)


def _are(cells: "pd.Series[str]", pattern: str) -> "pd.Series[bool]":
    return cells.str.fullmatch(f"(?:{pattern})", case=False)
