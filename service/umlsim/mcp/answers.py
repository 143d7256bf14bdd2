"""What the tools answer. An agent pays for every word, so answers are short and leave out what is empty."""

import math
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from umlsim.io.cells import json_value

SIGNIFICANT_DIGITS = 4


def _rounded(value: Any) -> Any:
    is_finite = isinstance(value, float) and math.isfinite(value)
    return float(f"{value:.{SIGNIFICANT_DIGITS}g}") if is_finite else json_value(value)


def _none_if_missing(value: Any) -> Any:
    """pandas gives NaN for a missing text, and a note that has nothing to say is empty."""
    return json_value(value) or None


def _is_empty(value: Any) -> bool:
    return value is None or value is False or value in ([], {})


def optional(description: str | None = None) -> Any:
    """A field that is left out when it is None, False or empty."""
    return Field(None, description=description, exclude_if=_is_empty)


Score = Annotated[float | Literal["inf", "-inf"] | None, BeforeValidator(_rounded)]
Text = Annotated[str | None, BeforeValidator(_none_if_missing)]
Percentile = Annotated[
    Score, Field(description="The percentage of random pairs of concepts that are less close than this.")
]


class AgentShape(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Answer(AgentShape):
    release: str
    """The vocabulary and version that the answer comes from."""
    notes: list[str] | None = optional("How the input was read, and what was left out.")


class IdAndName(AgentShape):
    id: Text
    name: Text


class TaxonomySummary(AgentShape):
    taxonomy: str
    release: str
    concepts: int
    default: bool
    collections: list[str]
    """The stored collections of sets, for rank_sets."""


class Holdings(AgentShape):
    taxonomies: list[TaxonomySummary]
    measures: dict[str, list[str]]
    """The measures' names, by group."""


class TextReading(IdAndName):
    text: str
    confidence: Score
    negated: bool | None = optional()
    historical: bool | None = optional()
    family: bool | None = optional("The text is about a relative.")
    uncertain: bool | None = optional("The finding is suspected, not established.")
    note: Text = optional()


class TextReadings(Answer):
    links: list[TextReading]
    """The id is null where no concept is likely enough."""


class ConceptSummary(IdAndName):
    definition: Text = optional()
    synonyms: list[str] | None = optional("The first few.")
    semantic_types: list[str] | None = optional()
    codes: list[str] | None = optional("The first few.")
    parents: list[IdAndName]
    children: list[IdAndName]
    """The first few."""
    child_count: int


class ConceptSummaries(Answer):
    concepts: list[ConceptSummary]
    """Several, if the term is ambiguous."""


class JudgedScore(AgentShape):
    measure: str
    score: Score
    percentile: Percentile
    meaning: str


class PairSummary(Answer):
    a: IdAndName
    b: IdAndName
    scores: list[JudgedScore]
    working: Text = optional("The first measure's formula, with its numbers.")
    facts: dict[str, Score] | None = optional("Those numbers by name. IC is how specific a concept is.")
    common_ancestors: list[IdAndName] | None = optional("The least common subsumers, most specific first.")
    path: list[str] | None = optional("From a up to a common ancestor and down to b.")
    shared: list[str] | None = optional("The words or concepts that add most to the score.")


class JudgedPair(AgentShape):
    a: IdAndName
    b: IdAndName
    score: Score
    percentile: Percentile
    note: Text = optional()


class JudgedPairs(Answer):
    measure: str
    pairs: list[JudgedPair]


class JudgedNeighbour(IdAndName):
    score: Score
    percentile: Percentile


class JudgedNeighbours(Answer):
    concepts: list[IdAndName]
    """What the text named. Empty for free text."""
    measure: str
    neighbours: list[JudgedNeighbour]


class ListedCode(IdAndName):
    reason: str
    """listed, descendant, similar or unknown."""
    concept: Text
    """The listed text that brought it in."""
    score: Score = optional()
    note: Text = optional()


class CodePage(Answer):
    total: int
    """How many rows there are on all pages."""
    codes: list[ListedCode]


class FittingSet(IdAndName):
    rank: int
    score: Score
    note: Text = optional()


class FittingSets(Answer):
    members: list[IdAndName]
    """The concepts that the query was read as."""
    method: str
    sets: list[FittingSet]
