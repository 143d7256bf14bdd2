"""Choosing annotations by their evidence codes."""

import re
from collections.abc import Iterable

import pandas as pd

from umlsim.io.arguments import as_words
from umlsim_common.errors import InputError

_ECO_NUMBERS = {
    "EXP": [269], "IDA": [314], "IPI": [353], "IMP": [315], "IGI": [316], "IEP": [270],
    "HTP": [6056], "HDA": [7005], "HMP": [7001], "HGI": [7003], "HEP": [7007],
    "IBA": [318], "IBD": [319], "IKR": [320], "IRD": [321],
    "ISS": [250, 31], "ISO": [266], "ISA": [247], "ISM": [255], "IGC": [317], "RCA": [245],
    "TAS": [304], "NAS": [303], "IC": [305], "ND": [307],
    "IEA": [501, 7669, 203, 249, 256, 265, 322, 323, 363, 364, 366, 7322],
    "PCS": [6017],
}  # fmt: skip
"""The codes of GO and HPO, each with the ids of the Evidence Ontology that GPAD writes for it."""
_CODE_OF = {f"ECO:{number:07}": code for code, numbers in _ECO_NUMBERS.items() for number in numbers}
_EXPERIMENTAL = ["EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"]


def has_evidence(evidence: "pd.Series[str]", wanted: str | Iterable[str]) -> "pd.Series[bool]":
    """Which rows have one of the `wanted` codes. A code after a minus sign is one to leave out."""
    if (evidence == "").all():
        raise InputError("These sets have no evidence codes to choose by.")
    codes = evidence.map(_CODE_OF).fillna(evidence)
    words = [word.upper() for word in as_words(wanted)]
    keep = [code for word in words if not word.startswith("-") for code in _codes(word, codes)]
    drop = [code for word in words if word.startswith("-") for code in _codes(word[1:], codes)]
    is_kept = codes.isin(keep) | evidence.isin(keep) | (not keep)
    is_dropped = codes.isin(drop) | evidence.isin(drop)
    return is_kept & ~is_dropped


def _codes(word: str, in_the_file: "pd.Series[str]") -> list[str]:
    if word == "EXPERIMENTAL":
        return _EXPERIMENTAL
    if word in _ECO_NUMBERS or re.fullmatch(r"ECO:\d{7}", word) or (in_the_file == word).any():
        return [word]
    raise InputError(
        f"{word!r} is not an evidence code. Give codes such as IDA,IMP, or `experimental`, "
        "or -IEA for all but that one."
    )
