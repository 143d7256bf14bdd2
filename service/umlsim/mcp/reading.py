"""Reading an agent's words as concepts, and saying in words what a score means."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from umlsim.client.measures import parse_measure
from umlsim.client.taxonomy import Taxonomy

MANY_TIED = 5
"""The percentage of random pairs with one score from which that is worth saying."""
ORDINARY_BELOW = 75
"""A percentile under this might be misread as "unrelated"."""
IS_A_ONLY = (
    "It counts only shared is-a ancestors, so a low score does not mean unrelated: a drug and the disease "
    "that it treats score low too. The measure embedding sees such links."
)
QUALIFIERS = {
    "negated": "negated",
    "historical": "in the past",
    "family": "about a relative",
    "uncertain": "uncertain",
}


def release(row: Mapping[Any, Any]) -> str:
    """As in `hp 2025-01-16`, from a provenance or a row of the overview."""
    return f"{row['vocabulary']} {row['version']}".strip()


class PhraseReader:
    """An agent says "angina" where the term is "Angina pectoris". Each such reading is noted."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self.notes: list[str] = []

    def concept(self, text: str, measures: Sequence[str] = ()) -> str:
        """The id that an inexact text links to. It stays as it is where all the measures read free text."""
        groups = {parse_measure(measure).group for measure in measures}
        if groups == {"embedding"} or self._taxonomy.knows(text):
            return text
        link = self._taxonomy.link([text]).iloc[0]
        if not isinstance(link["id"], str):
            return text
        reading = f"Read {text!r} as {link['name']} ({link['id']}), with confidence {link['confidence']:.2f}."
        if link["note"]:
            reading += f" Note: {link['note']}."
        qualifiers = [words for flag, words in QUALIFIERS.items() if link[flag]]
        if qualifiers:
            reading += f" The text is {' and '.join(qualifiers)}, which the answer ignores."
        self.notes.append(reading)
        return str(link["id"])

    def is_unconfirmed(self, text: str) -> bool:
        """Whether the text stops short of giving the patient the finding, as "no fever" and "?asthma" do."""
        if self._taxonomy.knows(text):
            return False
        link = self._taxonomy.link([text]).iloc[0]
        return bool(link["negated"] or link["family"] or link["uncertain"])

    def header(self, *notes: str) -> dict[str, Any]:
        """The fields that every answer has."""
        said = dict.fromkeys(filter(None, [*self.notes, *notes]))
        return {"release": release(self._taxonomy.provenance()), "notes": list(said)}


def meaning(standing: Mapping[Any, Any]) -> str:
    """One row of `Taxonomy.percentiles` as a sentence or two."""
    if math.isnan(standing["percentile"]):
        return f"No score: {standing['note']}."
    sentences = [f"Closer than {standing['percentile']:.4g}% of random pairs."]
    if standing["tied"] >= MANY_TIED:
        sentences.append(f"{standing['tied']:.0f}% of them have this same score.")
    if is_low_by_hierarchy(standing):
        sentences.append(IS_A_ONLY)
    return " ".join(sentences)


def is_low_by_hierarchy(standing: Mapping[Any, Any]) -> bool:
    is_by_hierarchy = parse_measure(standing["measure"]).group in ("taxonomy", "IC")
    return is_by_hierarchy and bool(standing["percentile"] < ORDINARY_BELOW)
