"""Annotating documents: finding mentions, resolving defined abbreviations, and assigning assertions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array
from umlsim.arrays.strings import TEXT
from umlsim.text.assertions import assertions_in
from umlsim.text.cues import Assertion
from umlsim.text.definitions import find_definitions
from umlsim.text.spans import MIN_TO_HIDE, SpanFinder
from umlsim_common.cancelling import STOP, check_cancelled

DEFINED_ABBREVIATION = 0.95
"""A short form's confidence, as a fraction of its long form's."""
MAX_DEFINITIONS = 500
"""The limit on abbreviation definitions per document, since each costs a pass over it."""
_OPENING_BRACKET = {")": "(", "]": "["}
_IS_ABSENT = re.compile(r"(?:\s+(?:is|are|was|were))?\s+absent\b", re.IGNORECASE)

ANNOTATIONS = pa.schema(
    {
        "row": pa.int64(),
        "start": pa.int64(),
        "end": pa.int64(),
        "text": TEXT,
        "concept": pa.int32(),
        "confidence": pa.float64(),
        "assertion": pa.uint8(),
    }
)


class _Mention(NamedTuple):
    start: int
    end: int
    concept: int
    confidence: float
    is_nested: bool = False


@dataclass(frozen=True)
class Annotator:
    finder: SpanFinder
    allowed: Array
    """A mask of the concepts to report. Other concepts still suppress the mentions nested inside theirs."""
    nested: bool
    min_confidence: float

    def annotate(self, documents: pa.LargeStringArray) -> pa.Table:
        """The columns of `ANNOTATIONS`, by document and then by position."""
        spans = self.finder.find(documents, preferred=self.allowed)
        spans = spans.where(spans.confidences >= min(self.min_confidence, MIN_TO_HIDE))
        columns = spans.starts, spans.ends, spans.concepts, spans.confidences, spans.is_nested
        # Made as they are needed: the garbage collector would walk through a list of them again and again.
        all_mentions = map(_Mention, *(column.tolist() for column in columns))
        rows, counts = np.unique(spans.texts, return_counts=True)
        allowed = self.allowed.tobytes()  # far quicker than an array to index one item at a time
        annotations = []
        stop = STOP.get()
        texts = documents.take(rows).to_pylist()
        for row, count, document in zip(rows.tolist(), counts.tolist(), texts, strict=True):
            check_cancelled(stop)
            mentions = _without_misread_absences(document, list(islice(all_mentions, count)))
            if not self.nested:
                mentions = [mention for mention in mentions if not mention.is_nested]
            mentions = sorted(_with_abbreviations(document, mentions))
            reported = [
                place
                for place, mention in enumerate(mentions)
                if allowed[mention.concept] and mention.confidence >= self.min_confidence
            ]
            assertions = assertions_in(document, [mention[:2] for mention in mentions], reported)
            for place, assertion in zip(reported, assertions, strict=True):
                start, end, concept, confidence, is_nested = mentions[place]
                # "No ulcerative colitis" does not deny every colitis.
                if is_nested and assertion and Assertion.NEGATED in assertion:
                    continue
                text = _closed(document[start:end], document[end : end + 1])
                end = start + len(text)
                annotations.append((row, start, end, text, concept, confidence, int(assertion)))
        if not annotations:
            return ANNOTATIONS.empty_table()
        return pa.table(list(zip(*annotations, strict=True)), schema=ANNOTATIONS)


def _closed(text: str, following: str) -> str:
    """A mention ends at its last word, so "lipoprotein(a" needs its bracket."""
    opening = _OPENING_BRACKET.get(following)
    return text + following if opening and text.count(opening) > text.count(following) else text


def _without_misread_absences(document: str, mentions: list[_Mention]) -> list[_Mention]:
    """What is absent is no kind of itself: "seizures were absent" does not mention an absence seizure."""
    denied = {
        (mention.start, denial.end()): mention
        for mention in mentions
        if mention.is_nested and (denial := _IS_ABSENT.match(document, mention.end))
    }
    if not denied:
        return mentions
    freed = {denied[mention[:2]] for mention in mentions if mention[:2] in denied}
    return [
        mention._replace(is_nested=False) if mention in freed else mention
        for mention in mentions
        if mention[:2] not in denied
    ]


def _with_abbreviations(document: str, mentions: list[_Mention]) -> Iterator[_Mention]:
    """A short form that the document defines means its long form's concept, or none if that has none."""
    definitions = [one for one in find_definitions(document) if not one.short_form.islower()]
    del definitions[MAX_DEFINITIONS:]
    if not definitions:
        yield from mentions
        return
    longest_ending_at = {mention.end: mention for mention in sorted(mentions, reverse=True)}
    meanings: dict[str, _Mention | None] = {}
    for definition in definitions:
        mention = longest_ending_at.get(definition.long_end)
        is_whole = mention is not None and mention.start <= definition.long_start
        meanings.setdefault(definition.short_form.removesuffix("s"), mention if is_whole else None)

    uses = {span: meaning for short_form, meaning in meanings.items() for span in _uses(document, short_form)}
    others = [mention for mention in mentions if mention[:2] not in uses]
    yield from others
    is_taken = bytearray(len(document))
    for mention in others:
        is_taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
    for (start, end), meaning in uses.items():
        if meaning and not all(is_taken[start:end]):
            yield _Mention(start, end, meaning.concept, meaning.confidence * DEFINED_ABBREVIATION)


def _uses(document: str, short_form: str) -> Iterator[tuple[int, int]]:
    """Where a short form stands as a whole word, with or without a plural's s."""
    start = -1
    while (start := document.find(short_form, start + 1)) >= 0:
        end = start + len(short_form)
        end += document.startswith("s", end)
        if not (document[start - 1 : start].isalnum() or document[end : end + 1].isalnum()):
            yield start, end
