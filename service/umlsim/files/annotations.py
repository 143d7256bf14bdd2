"""Annotation files: HPO's diseases and genes, and the Gene Ontology's GAF."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from umlsim.files.columns import refuse
from umlsim.files.header import words

HEADER_WORDS = (
    *("database_id", "disease_name", "qualifier", "hpo_id", "reference", "evidence", "onset", "frequency"),
    *("sex", "modifier", "aspect", "biocuration", "gene_symbol"),
)

_GAF_COLUMNS = 15  # the last two of the 17 are often empty
_NEVER = r"0+/\d+|0+([.,]0+)? ?%|HP:0040285"  # the term is "Excluded (0%)"


@dataclass(frozen=True)
class Annotations:
    rows: pd.DataFrame
    """The columns are item (a disease or gene), name and concept."""
    left_out: Counter[str]


def annotations_in(table: pd.DataFrame, *, phenotypes_only: bool = False) -> Annotations | None:
    """The annotations that hold, or None if the table is not an annotation file."""
    named = {"".join(words(name)): name for name in table.columns}
    blank = pd.Series("", index=table.index, dtype="str")

    def column(key: str) -> "pd.Series[str]":
        return table[named[key]] if key in named else blank

    qualifier, concept = column("qualifier"), column("hpoid")
    if {"hpoid", "databaseid"} <= named.keys():
        item, name = column("databaseid"), column("diseasename")
    elif {"hpoid", "ncbigeneid"} <= named.keys():
        item, name = "NCBIGene:" + column("ncbigeneid").str.removeprefix("NCBIGene:"), column("genesymbol")
    elif _is_gaf(table):
        database, identifier, name, qualifier, concept = (table[name] for name in table.columns[:5])
        item = database + ":" + identifier
    else:
        return None

    kept = ~item.str.startswith("!")  # a comment between joined GAF files
    refuse(concept, (kept & (concept == "")).to_numpy(), "should be a term's id. Is the file cut short?")
    reasons = {
        "negated (NOT)": qualifier.str.contains(r"(?:^|\|)NOT(?:\||$)", case=False),
        "frequency of zero": column("frequency").str.fullmatch(_NEVER),
    }
    if phenotypes_only:
        reasons["not a phenotype"] = ~column("aspect").str.upper().isin(["P", ""])
    left_out: Counter[str] = Counter()
    for reason, applies in reasons.items():
        left_out[reason] = int((kept & applies).sum())
        kept &= ~applies
    return Annotations(pd.DataFrame({"item": item, "name": name, "concept": concept})[kept], +left_out)


def _is_gaf(table: pd.DataFrame) -> bool:
    if table.empty or table.shape[1] < _GAF_COLUMNS:
        return False
    term, aspect = table.iloc[0, [4, 8]]
    return ":" in term and aspect in ("P", "F", "C")
