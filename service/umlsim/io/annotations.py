"""The field's annotation files, known by their content: HPO's, and GO's GAF, GPAD and gene2go."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from umlsim.io.absence import EXCLUDED, PRESENT, STATUS
from umlsim.io.columns import refuse, sampled
from umlsim.io.header import words
from umlsim.io.roles import Column

TABLE = "table"
PHENOPACKETS = "phenopackets"
HPO_FORMATS = ("HPO diseases", "HPO genes")
GO_FORMATS = ("GAF", "GPAD", "gene2go")

PERSON = "patient|subject|individual|person|participant|proband|mrn|case|sample"
"""Words in the header of a column that tells people apart."""
OWN_ID = "^((study|record) )?id$"

NEGATED = "negated (NOT)"
NEVER_SEEN = "frequency of zero"

_FREQUENCY_TERMS = {  # the middle of each term's range
    "HP:0040280": 1.0,
    "HP:0040281": 0.895,
    "HP:0040282": 0.545,
    "HP:0040283": 0.17,
    "HP:0040284": 0.025,
    "HP:0040285": 0.0,
}
_FREQUENCY_NAMES = dict(
    zip(
        ("obligate", "very frequent", "frequent", "occasional", "very rare", "excluded"),
        _FREQUENCY_TERMS.values(),
        strict=True,
    )
)
_NO_FREQUENCY = r"(?i)|-|\?|na|n/a|#n/a|nan|null|none|unknown|nr|nd"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = rf"(?i)\d+[-/.]\d+[-/.]\d|\d+[-/. ]+{_MONTH}|{_MONTH}[-/. ]+\d|\d{{5}}$"
_ASPECTS = {"O": "P", "PROCESS": "P", "FUNCTION": "F", "COMPONENT": "C"}  # older HPO files, and gene2go


@dataclass(frozen=True)
class Annotations:
    """Members of named sets, with a row for each row of the file. All fields share one index."""

    format: str
    """One of `HPO_FORMATS` or `GO_FORMATS`, `PHENOPACKETS`, or `TABLE` for a user's own."""
    set_id: "pd.Series[str]"
    name: "pd.Series[str]"
    """A disease's name or a gene's symbol, or empty."""
    member: "pd.Series[str]"
    """Empty in a row that only says that its set exists."""
    frequency: "pd.Series[float]"
    """From 0 to 1, or NaN where the file gives none."""
    cases: "pd.Series[float]"
    """How many cases the frequency was counted in: 12 for `3/12`. NaN where it is not a count."""
    excluded: "pd.Series[bool]"
    """The file says that the member is absent. A frequency of zero is not marked here."""
    aspect: "pd.Series[str]"
    """HPO's P, I, C, M or H; GO's P, F or C; or empty where the file gives none."""
    evidence: "pd.Series[str]"
    """A code such as IEA, an ECO id in GPAD, or empty."""

    @classmethod
    def of(
        cls, format: str, set_id: "pd.Series[str]", member: "pd.Series[str]", **fields: "pd.Series[Any]"
    ) -> "Annotations":
        """With the fields that are not given left blank."""
        empty = pd.Series("", set_id.index, "str")
        unstated = pd.Series(np.nan, set_id.index)
        blanks: dict[str, Any] = {"name": empty, "aspect": empty, "evidence": empty}
        blanks |= {"frequency": unstated, "cases": unstated, "excluded": pd.Series(False, set_id.index)}
        return cls(format, set_id=set_id, member=member, **(blanks | fields))

    def present(self) -> "tuple[pd.Series[bool], Counter[str]]":
        """A mask of the rows that assert their member, and the count of the others by reason."""
        never_seen = (self.frequency == 0) & ~self.excluded
        reason = "marked as absent" if self.format in (TABLE, PHENOPACKETS) else NEGATED
        left_out = Counter({reason: int(self.excluded.sum()), NEVER_SEEN: int(never_seen.sum())})
        return ~self.excluded & ~never_seen, +left_out


_SHAPES = {
    "db": r"[A-Za-z][\w.-]*",
    "curie": r"[\w.-]+:\S+",
    "number": r"(NCBIGene:)?\d+",
    "symbol": r"[A-Za-z-]\S*",
    "not": r"(?i:not)?",
    "hp": r"HP:\d{7}",
    "term": r"[A-Za-z]+:\d+",
    "code": r"[A-Z]{2,3}",
    "eco": r"ECO:\d+",
    "any": r"(?s:.*)",
}
_LAYOUTS = (
    # Each column is `field:shape`, or a bare shape if it is not kept. Those after `/` may be missing.
    (
        "HPO diseases",  # phenotype.hpoa
        "key:curie name:any qualifier:not member:hp any evidence:code / any frequency:any any any aspect:any",
    ),
    (
        "HPO diseases",  # phenotype_annotation.tab, whose aspect has moved between two columns
        "db:db key:any name:any qualifier:not member:hp any evidence:code / any frequency:any any "
        "aspect:any aspect:any",
    ),
    ("GAF", "db:db key:any name:any qualifier:any member:term any evidence:code / any aspect:any"),
    ("GPAD", "db:db key:any qualifier:any member:term any evidence:eco"),  # version 1
    ("GPAD", "key:curie qualifier:not any member:term any evidence:eco"),  # version 2
    ("gene2go", "number gene:number member:term evidence:code qualifier:any / any any aspect:any"),
    ("HPO genes", "gene:number name:symbol member:hp any / frequency:any frequency:any"),
    ("HPO genes", "gene:number name:symbol any member:hp"),  # until 2019
    ("HPO genes", "member:hp any gene:number name:symbol"),  # phenotype_to_genes.txt
    ("HPO diseases", "key:curie symbol number member:hp any"),  # diseases_to_genes_to_phenotypes.txt
)
_HEADERS = {
    "key": "databaseid",
    "gene": "ncbigeneid|entrezgeneid",
    "name": "diseasename|(entrez)?genesymbol",
    "member": "hpo(term)?id",
    "qualifier": "qualifier",
    "frequency": "frequency(raw|hpo)?",
    "aspect": "aspect",
    "evidence": "evidence",
}
Fields = Mapping[str, list[str]]
"""The columns that hold each field."""


def annotations_in(table: pd.DataFrame) -> Annotations | None:
    """The table as annotations, or None if it is in none of the known formats."""
    if not (found := _by_header(table) or _by_content(table)):
        return None
    format, fields = found
    is_comment = table.iloc[:, 0].str.startswith(("!", "#"))  # between files that were joined
    is_data = ~is_comment & (table[fields["member"][0]] != fields["member"][0])

    def cells(field: str, place: int = 0) -> "pd.Series[str]":
        names = fields.get(field, [])
        return table[names[place]] if place < len(names) else pd.Series("", table.index, "str")

    key = cells("key" if "key" in fields else "gene")
    member = cells("member")
    refuse(member, (is_data & (member == "")).to_numpy(), "should be a term's id. Is the file cut short?")
    refuse(key, (is_data & (key == "")).to_numpy(), "should name a disease or gene. Repeat it in each row.")
    for name in fields.get("frequency", []):
        reason = "is a count such as 6/7 that a spreadsheet has turned into a date. Use the original file."
        refuse(table[name], (is_data & table[name].str.match(_DATE)).to_numpy(), reason)
    if "db" in fields:
        key = cells("db") + ":" + key
    elif "key" not in fields:
        key = "NCBIGene:" + key.str.removeprefix("NCBIGene:")
    aspect = cells("aspect", 1).where(cells("aspect", 1).str.fullmatch("[OPICMH]"), cells("aspect"))
    return Annotations(
        format,
        set_id=key[is_data],
        name=cells("name")[is_data],
        member=member[is_data],
        frequency=frequencies(cells("frequency")).fillna(frequencies(cells("frequency", 1)))[is_data],
        cases=case_counts(cells("frequency"))[is_data],
        excluded=cells("qualifier").str.contains(r"(?:^|\|)NOT(?:[| _]|$)", case=False)[is_data],
        aspect=aspect.str.upper().replace(_ASPECTS)[is_data],
        evidence=cells("evidence")[is_data],
    )


def frequencies(cells: "pd.Series[str]") -> "pd.Series[float]":
    """HPO's forms, `3/12`, `25%` and its frequency terms, as shares. A workbook holds 25% as 0.25."""
    codes, texts = pd.factorize(cells)
    return pd.Series(np.array([_frequency(text) for text in texts], float)[codes], cells.index)


def checked_frequencies(cells: "pd.Series[str]", advice: str = "") -> "pd.Series[float]":
    """`frequencies` of a user's own, where one that cannot be read might have marked a sign as absent."""
    shares = frequencies(cells)
    is_unread = shares.isna() & ~cells.str.fullmatch(_NO_FREQUENCY)
    reason = f"should be a frequency such as 3/12, 25%, 0.25 or Occasional. {advice}"
    refuse(cells, is_unread.to_numpy(), reason.strip())
    return shares


def case_counts(cells: "pd.Series[str]") -> "pd.Series[float]":
    """The 12 of `3/12`, and NaN for any other form of a frequency."""
    codes, texts = pd.factorize(cells)
    counts = pd.Series(texts).str.extract(r"^\d+ ?(?:/|of) ?([1-9]\d{0,8})(?: ?\(.*)?$")[0].astype(float)
    return pd.Series(counts.to_numpy()[codes], cells.index)


def _frequency(text: str) -> float:
    text = text.partition("(")[0].strip()  # as in "3/12 (25%)", and Orphanet's "Occasional (29-5%)"
    parts = re.fullmatch(
        r"((?:\d{1,9}(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?) ?(?:(%)|(?:/|of) ?([1-9]\d{0,9}))?", text
    )
    if not parts:
        return _FREQUENCY_TERMS.get(text, _FREQUENCY_NAMES.get(text.lower(), np.nan))
    share = float(parts[1].replace(",", ".")) / (100 if parts[2] else int(parts[3] or 1))
    return share if share <= 1 else np.nan


def _by_header(table: pd.DataFrame) -> tuple[str, Fields] | None:
    """Recognise an HPO file by its own headers, even if columns were removed or reordered."""
    fields = {
        field: names
        for field, pattern in _HEADERS.items()
        if (names := [name for name in table.columns if re.fullmatch(pattern, "".join(words(name)))])
    }
    if "member" not in fields or not {"key", "gene"} & set(fields):
        return None
    for column in (Column(table, name, None) for name in table.columns):
        if EXCLUDED.heads(column) or PRESENT.heads(column) or column.says(f"{STATUS}|{PERSON}|{OWN_ID}"):
            return None  # a user's own table, which borrows the names
    return "HPO diseases" if "key" in fields else "HPO genes", fields


def _by_content(table: pd.DataFrame) -> tuple[str, Fields] | None:
    rows = table.iloc[sampled(len(table))]
    rows = rows[~rows.iloc[:, 0].str.startswith(("!", "#"))]
    for format, layout in _LAYOUTS if len(rows) else ():
        required = layout.partition("/")[0].split()
        if len(table.columns) < len(required):
            continue
        fields: dict[str, list[str]] = {}
        for name, column in zip(table.columns, layout.replace("/", "").split(), strict=False):
            field, _, shape = column.rpartition(":")
            fields.setdefault(field, []).append(name)
            if rows[name].str.fullmatch(_SHAPES[shape]).mean() <= 0.5:
                break
        else:
            if "evidence" in fields or _is_hpo_file(rows, fields):
                return format, fields
    return None


def _is_hpo_file(rows: pd.DataFrame, fields: Fields) -> bool:
    """Rule out a user's `row,patient,hpo_id,label`, whose ids and symbols are not
    one-to-one as genes' are.
    """
    if not all(name.isdecimal() for name in rows.columns) and not rows.columns[0].startswith("#Format"):
        return False
    if "gene" not in fields:
        return True
    genes = rows[fields["gene"] + fields["name"]].drop_duplicates()
    genes = genes[genes.iloc[:, 1] != "-"]
    return bool(genes.nunique().min() >= 0.9 * len(genes))
