"""Which column of a table plays which role. Every kind of table is read through `read_roles`.

A kind of table is a sequence of roles::

    CODES = (concept_role(), Role("reason", "reason|why", optional=True))
    table = read_roles(path, CODES, known)
    table.column("concept"), table.frame

A column is taken if the user names it, if its header does, or if it alone fits. Otherwise the error lists
the candidates.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from umlsim.io.columns import column_named, fault, listed, option_of, sample
from umlsim.io.grid import Known
from umlsim.io.header import is_number, words
from umlsim.io.source import ColumnChoice, TableFile, TablePath, as_table_file, option
from umlsim.io.table import read_table
from umlsim_common.errors import InputError
from umlsim_common.progress import note

CONCEPT_HEADER = "(concept|term|cui|code|hpo|go|mesh|snomed|sctid|ui|phenotype|member|word)s?"
"""Headers that say "concept" and nothing else. `id` and `name` could be a patient's."""
_ID_OR_NAME = "ids?|identifier|name|label"
_CHANCE_SHARE = 0.2
"""A column with at most this fraction of the best column's share of concepts matches only by chance."""


class Column:
    """What a header and a sample of cells show of one column."""

    def __init__(self, table: pd.DataFrame, name: str, known: Known | None) -> None:
        self.table = table
        self.name = name
        self.values = table[name]
        self.place = list(table.columns).index(name)
        self.known = known or (lambda cell: False)

    @cached_property
    def spellings(self) -> list[str]:
        """The header's words, with and without a break at each capital."""
        return [" ".join(words(name)) for name in (self.name, self.name.lower())]

    def says(self, pattern: str) -> bool:
        """Whether the header has these words: `HPO_id`, `hpoId` and `HPO ID 2` all read `hpo id`."""
        return bool(pattern) and any(re.search(rf"\b({pattern})\b", text) for text in self.spellings)

    @property
    def is_unnamed(self) -> bool:
        return re.fullmatch(r"\d+|Unnamed: \d+", self.name) is not None

    @cached_property
    def cells(self) -> list[str]:
        """A sample of those that are not empty."""
        return sample(self.values[self.values != ""])

    @cached_property
    def concept_share(self) -> float:
        cells = sample(self.values)
        return sum(self.known(cell) for cell in cells if cell) / max(1, len(cells))

    @property
    def is_numeric(self) -> bool:
        """A few cells of text do not hide a column of numbers: they are reported when it is read."""
        return sum(is_number(cell.lstrip("−")) for cell in self.cells) * 4 >= len(self.cells) > 0

    @property
    def numbers_the_rows(self) -> bool:
        counting = ([str(start + step) for step in range(len(self.values[:200]))] for start in (0, 1))
        return self.place == 0 and len(self.values) > 1 and self.values[:200].tolist() in counting


Clue = Callable[[list[Column]], list[Column]]
"""A filter on the candidate columns. It is skipped if it would leave too few."""


@dataclass(frozen=True)
class Role:
    name: str
    """As in `--columns name=COLUMN`."""
    header: str
    """A pattern of the words with which a header names this role."""
    never: str = ""
    """A pattern of the words with which a header rules it out."""
    fits: Callable[[Column], bool] = lambda column: False
    """Whether the cells would do, where no header names the role."""
    also_heads: Callable[[Column], bool] = lambda column: False
    """For a header that names the role only above certain cells."""
    clues: Sequence[Clue] = ()
    count: int = 1
    optional: bool = False
    repeats: bool = False
    """The user may name more columns than `count`."""
    takes_all: bool = False
    """It takes every column whose header names it, and not just `count`."""
    holds_concepts: bool = False
    """Its columns are chosen first by how many cells the vocabulary knows, and only then by header."""

    def heads(self, column: Column) -> bool:
        return (column.says(self.header) or self.also_heads(column)) and not column.says(self.never)


def concept_role(count: int = 1, header: str = f"{CONCEPT_HEADER}|{_ID_OR_NAME}|^a$|^b$") -> Role:
    return Role("concept", header, count=count, holds_concepts=True)


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    """All of the file's columns, as text."""
    names: dict[str, list[str]]
    """The columns of each role. An optional role may have none."""
    chosen: frozenset[str]
    """The roles whose columns the user named."""

    @property
    def others(self) -> list[str]:
        """The columns that have no role."""
        return [name for name in self.frame.columns if not any(name in own for own in self.names.values())]

    def columns(self, role: str) -> "list[pd.Series[str]]":
        return [self.frame[name] for name in self.names[role]]

    def column(self, role: str) -> "pd.Series[str]":
        return self.frame[self.names[role][0]]

    def report(self) -> None:
        """Say which columns were taken, if any were passed over."""
        if self.others:
            taken = "; ".join(f"{role} from {listed(names)}" for role, names in self.names.items() if names)
            note(f"{self.frame.attrs.get('source', 'The table')}: took {taken}.")


def read_roles(path: TablePath, roles: Sequence[Role], known: Known | None) -> Table:
    """Read a table, give each role its columns, and say which they are."""
    file = as_table_file(path)
    table = assign(read_for(file, roles, known), roles, known, file.columns)
    table.report()
    return table


def read_for(file: TableFile, roles: Sequence[Role], known: Known | None) -> pd.DataFrame:
    """Read a table, using the roles to detect its header, separator and sheet."""
    named = [name for names in _named(file.columns, roles, file).values() for name in names]

    def is_the_sheet(frame: pd.DataFrame) -> bool:
        try:
            table = assign(frame, roles, known, file.columns)
        except InputError:
            return False
        concepts = [name for role in roles if role.holds_concepts for name in table.names[role.name]]
        if known and concepts:
            return any(Column(frame, name, known).concept_share for name in concepts)
        return any(
            role.heads(Column(frame, name, known)) for role in roles for name in table.names[role.name]
        )

    expect = [role.header for role in roles if role.header] + [
        re.escape(" ".join(words(name))) for name in named
    ]
    is_list = sum(role.count for role in roles) == 1 and not named
    # Prose has terms between its commas too, so the vocabulary cannot help to find its separator.
    knows = known if any(role.holds_concepts for role in roles) else None
    return read_table(file, expect=expect, known=knows, is_list=is_list, is_the_sheet=is_the_sheet)


def assign(
    frame: pd.DataFrame, roles: Sequence[Role], known: Known | None, choice: ColumnChoice | None = None
) -> Table:
    """Give each role its columns: those that the user chose, and then those that the table shows."""
    names = named_columns(frame, roles, choice)
    chosen = frozenset(names)
    taken = [name for own in names.values() for name in own]
    needed = sum(role.count for role in roles if not role.optional)
    if len(frame.columns) < needed:
        raise fault(
            frame,
            f"{needed} columns are needed, but it has {len(frame.columns)}: {listed(frame.columns)}. "
            f"If they are separated by something else, name it with {option_of(frame, 'separator')}.",
        )
    free = [Column(frame, name, known) for name in frame.columns if name not in taken]
    for role in sorted(roles, key=lambda role: not role.holds_concepts):
        if role.name in names:
            continue
        found = _concepts(role, free, roles) if role.holds_concepts else _candidates(role, free, roles)
        if role.holds_concepts and len(found) > role.count and len(frame.columns) == needed:
            start = sum(before.count for before in roles[: roles.index(role)])
            found = found[start : start + role.count]  # a table with no spare column has the roles' order
        are_all_headed = role.takes_all and all(map(role.heads, found))
        if len(found) != role.count and not (are_all_headed if found else role.optional):
            raise undecided(frame, role, [column.name for column in found])
        names[role.name] = [column.name for column in _in_order_of_sides(found)]
        free = [column for column in free if column not in found]
    return Table(frame, {role.name: names[role.name] for role in roles}, chosen)


def named_columns(
    frame: pd.DataFrame, roles: Sequence[Role], choice: ColumnChoice | None
) -> dict[str, list[str]]:
    """The columns that the user chose, by role."""
    named = _named(choice, roles, frame.attrs.get("file", TableFile("")))
    names = {role: [column_named(frame, name) for name in own] for role, own in named.items()}
    taken = [name for own in names.values() for name in own]
    if len(set(taken)) < len(taken):
        raise fault(frame, f"a column is named twice in {listed(taken)}.")
    return names


def undecided(frame: pd.DataFrame, role: Role, candidates: Sequence[str], hint: str = "") -> InputError:
    example = ",".join([f"{role.name}=COLUMN"] * role.count)
    problem = (
        f"the {role.name} could be in any of {listed(candidates)}"
        if len(candidates) > role.count
        else f"none of the columns {listed(frame.columns)} is clearly the {role.name}"
    )
    return fault(frame, f"{problem}. Choose with {option_of(frame, 'columns')} {example}. {hint}".strip())


def _named(choice: ColumnChoice | None, roles: Sequence[Role], file: TableFile) -> dict[str, list[str]]:
    """The user's columns by role. `role=` with no column leaves an optional role without one."""
    if isinstance(choice, Mapping):
        lists = {role: [names] if isinstance(names, str | int) else names for role, names in choice.items()}
        if unknown := [name for name in lists if name not in [role.name for role in roles]]:
            raise InputError(
                f"There is no role {unknown[0]!r}. Choose from {listed([r.name for r in roles])}."
            )
        choice = [f"{role}={name}" for role, names in lists.items() for name in names or [""]]
    items = choice.split(",") if isinstance(choice, str) else [str(item) for item in choice or ()]
    named: dict[str, list[str]] = {}
    in_order = []
    for item in filter(None, map(str.strip, items)):
        key, equals, name = map(str.strip, item.partition("="))
        if equals and key in [role.name for role in roles]:
            named.setdefault(key, []).extend([name] if name else [])
        else:
            in_order.append(item)
    for role in roles:
        if in_order and role.name not in named:
            count = len(in_order) if role.repeats else role.count
            named[role.name] = in_order[:count]
            del in_order[:count]
        count = len(named.get(role.name, [""] * role.count))
        if count != role.count and not (role.repeats if count else role.optional):
            raise InputError(
                f"{option(file, 'columns')} needs {role.count} for the {role.name}, not {count}."
            )
    if in_order:
        raise InputError(
            f"{option(file, 'columns')} has no role left for {listed(in_order)}. "
            f"The roles are {listed([role.name for role in roles])}."
        )
    return named


def _narrowed(candidates: list[Column], role: Role, clues: Sequence[Clue]) -> list[Column]:
    for clue in clues:
        if len(candidates) > role.count and len(fewer := clue(candidates)) >= role.count:
            candidates = fewer
    return candidates


def _names_another_role(column: Column, role: Role, roles: Sequence[Role]) -> bool:
    """Whether the header names a role that is not about concepts, and not this one."""
    return any(other.heads(column) for other in roles if other is not role and not other.holds_concepts)


def _candidates(role: Role, free: list[Column], roles: Sequence[Role]) -> list[Column]:
    headed = [column for column in free if role.heads(column)]
    if headed and role.takes_all:
        return headed
    found = list(filter(role.fits, headed)) or headed
    found = found or [
        column
        for column in free
        if not column.says(role.never) and not _names_another_role(column, role, roles) and role.fits(column)
    ]
    return _narrowed(found, role, [lambda found: [c for c in found if c.says(f"^{role.name}$")], *role.clues])


def _concepts(role: Role, free: list[Column], roles: Sequence[Role]) -> list[Column]:
    def not_quantities(found: list[Column]) -> list[Column]:
        """Ratings, ages, dates and row numbers are not concepts, though one can be a code by chance."""
        return [column for column in found if column.says(CONCEPT_HEADER) or not _is_quantity(column)]

    def known(found: list[Column]) -> list[Column]:
        least = _CHANCE_SHARE * max((column.concept_share for column in found), default=0)
        good = [column for column in found if column.concept_share > least]
        # Term2 goes with Term1, however few of its terms are known.
        sides = [_stem(column) for column in good if role.count == 2]
        return [column for column in found if column in good or (_stem(column) and _stem(column) in sides)]

    clues: list[Clue] = [
        lambda found: known(not_quantities(found)),
        known,
        not_quantities,
        lambda found: [c for c in found if not _names_another_role(c, role, roles)],
        lambda found: [c for c in found if role.heads(c)],
        lambda found: [c for c in found if c.cells],
        lambda found: [c for c in found if role.count == 2 and [*map(_stem, found)].count(_stem(c)) == 2],
        lambda found: _choose_ids_or_terms(found, role.count),
    ]
    return _narrowed(free, role, clues)


def _is_quantity(column: Column) -> bool:
    is_date = any(re.match(r"\d+[-/.]\d+[-/.]\d+", cell) for cell in column.cells[:1])
    return is_date or (column.is_numeric and not any(c.isdecimal() and len(c) >= 5 for c in column.cells))


def _choose_ids_or_terms(found: list[Column], count: int) -> list[Column]:
    """If concepts are given as both ids and terms, choose the form that resolves more often; ids on a tie."""
    ids = [c for c in found if all(" " not in cell and cell[-1].isdigit() for cell in c.cells)]
    terms = [column for column in found if column not in ids]
    if not len(ids) == len(terms) == count:
        return found
    for one, other in zip(ids, terms, strict=True):
        subjects = [re.sub(rf"\b({CONCEPT_HEADER}|{_ID_OR_NAME})\b| ", "", _stem(c)) for c in (one, other)]
        if all(subjects) and subjects[0] != subjects[1]:  # drug_id and disease_name
            return found
    return max(ids, terms, key=lambda way: sum(column.concept_share for column in way))


def _stem(column: Column) -> str:
    """What `Term1` shares with `Term2`, `a_id` with `b_id`, and `A` with `B`."""
    parts = words(column.name)
    return " ".join(word for word in parts if word not in ("a", "b")) or ("a" if parts else "")


def _in_order_of_sides(found: list[Column]) -> list[Column]:
    are_sides = len(found) == 2 and _stem(found[0]) == _stem(found[1]) != ""
    return sorted(found, key=lambda column: column.name.casefold()) if are_sides else found
