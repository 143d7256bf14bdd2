"""Annotation files: HPO's diseases and genes, and the Gene Ontology's GAF."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import pandas as pd

from umlsim.files.columns import refuse
from umlsim.files.header import words

HEADER_WORDS = (
    *("database_id", "disease_name", "qualifier", "hpo_id", "reference", "evidence", "onset", "frequency"),
    *("sex", "modifier", "aspect", "biocuration", "gene_symbol"),
)

NEGATED = "negated (NOT)"

_GAF_COLUMNS = 15  # the last two of the 17 are often empty
_NEVER = r"0+([.,]0+)?(/\d+| ?%)?|HP:0040285"  # the term is "Excluded (0%)"; a workbook holds 0% as 0


@dataclass(frozen=True)
class Annotations:
    rows: pd.DataFrame
    """The columns are item (a disease or gene), name and concept."""
    left_out: Counter[str]


def annotations_in(table: pd.DataFrame, *, phenotypes_only: bool = False) -> Annotations | None:
    """The annotations that hold, or None if the table is not an annotation file."""
    named, column = {"".join(words(name)) for name in table.columns}, partial(_column, table)
    qualifier, concept = column("qualifier"), column("hpoid")
    if {"hpoid", "databaseid"} <= named:
        key, name = column("databaseid"), column("diseasename")
        item = key
    elif {"hpoid", "ncbigeneid"} <= named:
        key, name = column("ncbigeneid"), column("genesymbol")
        item = "NCBIGene:" + key.str.removeprefix("NCBIGene:")
    elif _is_gaf(table):
        database, key, name, qualifier, concept = (table[name] for name in table.columns[:5])
        item, phenotypes_only = database + ":" + key, False  # GO's aspect P is a process
    else:
        return None

    kept = ~item.str.startswith("!")  # a comment between joined GAF files
    refuse(concept, (kept & (concept == "")).to_numpy(), "should be a term's id. Is the file cut short?")
    refuse(
        key, (kept & (key == "")).to_numpy(), "should name a disease or gene. Repeat it in each of its rows."
    )
    reasons = {NEGATED: _says_not(qualifier), "frequency of zero": column("frequency").str.fullmatch(_NEVER)}
    if phenotypes_only:
        reasons["not a phenotype"] = ~column("aspect").str.upper().isin(["P", ""])
    left_out: Counter[str] = Counter()
    for reason, applies in reasons.items():
        left_out[reason] = int((kept & applies).sum())
        kept &= ~applies
    return Annotations(pd.DataFrame({"item": item, "name": name, "concept": concept})[kept], +left_out)


def negated(table: pd.DataFrame) -> "pd.Series[bool]":
    """The rows whose `qualifier`, if there is such a column, is NOT."""
    return _says_not(_column(table, "qualifier"))


def _says_not(qualifier: "pd.Series[str]") -> "pd.Series[bool]":
    return qualifier.str.contains(r"(?:^|\|)NOT(?:\||$)", case=False)


def _column(table: pd.DataFrame, key: str) -> "pd.Series[str]":
    """The column whose words spell `key`, or else empty cells."""
    for name in table.columns:
        if "".join(words(name)) == key:
            return table[name]
    return pd.Series("", index=table.index, dtype="str")


def _is_gaf(table: pd.DataFrame) -> bool:
    if table.empty or table.shape[1] < _GAF_COLUMNS:
        return False
    term, aspect = table.iloc[0, [4, 8]]
    return ":" in term and aspect in ("P", "F", "C")
