"""A user's corrections of links. Each applies to every entry with the same normalised words and signs."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from umlsim.arrays.strings import as_text, as_texts
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.cues import Assertion
from umlsim.text.entries import TextEntry
from umlsim.text.lexicon import open_lexicon
from umlsim.text.normalise import normal_forms, read_words
from umlsim_common.errors import InputError

NO_CONCEPT = "none"
NO_MATCH = frozenset({"-", NO_CONCEPT, "no match"})
"""What a person writes for an entry that means no concept."""
HOW = "correction"
_POLARITY = re.compile(r"(no|has)\s+(.+)", re.IGNORECASE)
_SIGNS = re.compile(r"[↑↓⬆⬇<>≤≥+#?]|-(?=\)|$)")
"""Marks that are no words, but tell entries apart: "↑K" and "↓K", "ER+" and "ER-"."""


class Correction(NamedTuple):
    source: str
    """The text that it was given for."""
    concept: int
    is_negated: bool | None = None
    """None where the correction does not say."""
    is_inherited: bool = False
    """It is the correction of the same finding without its cues."""

    def resolved(self, text: str, read: Assertion) -> "Correction":
        """The correction of a text that was `read` so, which says whether it is negated if that matters."""
        if self.is_negated is not None or Assertion.NEGATED not in read:
            return self
        if self.is_inherited:
            return self._replace(is_negated=True)
        if self.concept < 0:
            return self
        raise InputError(
            f"{text!r} is read as negated, so its correction is unclear. Put 'no' before a concept that is "
            "absent, as in 'no Seizure', or 'has' before one that the text means, as in 'has Amenorrhea'."
        )

    def written(self, vocabulary: Vocabulary) -> str:
        """As a person would write it, by id."""
        if self.concept < 0:
            return NO_CONCEPT
        prefix = {True: "no ", False: "has ", None: ""}[self.is_negated]
        return f"{prefix}{vocabulary.ids[self.concept].as_py()}"

    def note(self, text: str) -> str:
        if text != self.source:
            return note_of_source(self.source)
        return "" if self.concept >= 0 else "corrected to no match"


class Corrections:
    def __init__(self, vocabulary: Vocabulary, given: Mapping[str, object]) -> None:
        """None means no concept. A blank, which pandas reads as NaN, corrects nothing."""
        stated = {
            text: NO_CONCEPT if value is None else as_text(value).strip() for text, value in given.items()
        }
        stated = {text: written for text, written in stated.items() if written}
        texts = [as_text(text) for text in stated]
        self._by_key: dict[str, Correction] = {}
        for text, key, written in zip(texts, _keys(texts), stated.values(), strict=True):
            correction = _read(vocabulary, text, written)
            first = self._by_key.setdefault(key, correction)
            if first._replace(source=text) != correction:
                raise InputError(
                    f"{first.source!r} and {text!r} have the same words, but different corrections. Keep one."
                )

    def find(self, texts: Sequence[str], entries: Sequence[TextEntry]) -> dict[int, Correction]:
        """By row. Correcting "MS" corrects "h/o MS", but not the reverse: "old MI" has a code of its own."""
        findings = _keys([entry.text for entry in entries])
        found = {}
        for row, (whole, finding) in enumerate(zip(_keys(texts), findings, strict=True)):
            if whole in self._by_key:
                found[row] = self._by_key[whole]
            # A cue before a text that itself means "no X" could be a double negative.
            elif finding and (bare := self._by_key.get(finding)) and not bare.is_negated:
                found[row] = bare._replace(is_negated=None, is_inherited=True)
        return found


def note_of_source(source: str) -> str:
    """The note of a row that takes the correction of another text."""
    return f"corrected as {source!r} is"


def _read(vocabulary: Vocabulary, text: str, correction: str) -> Correction:
    if correction.lower() in NO_MATCH:
        return Correction(text, -1)
    lexicon = open_lexicon(vocabulary)
    senses = lexicon.senses_of_one(correction)
    is_negated = None
    if senses.codes[0] == -1 and (stated := _POLARITY.fullmatch(correction)):  # a term may begin with "No"
        senses = lexicon.senses_of_one(stated[2])
        is_negated = stated[1].lower() == "no"
    if senses.codes[0] < 0:
        raise InputError(
            f"The correction of {text!r} cannot be used: {senses.remark(0)}. Give an id, or 'none'."
        )
    return Correction(text, int(senses.codes[0]), is_negated)


def _keys(texts: Sequence[str]) -> list[str]:
    """Each text's words in their normal forms, and its signs. A text with no word is its own key."""
    written = read_words(as_texts(texts))
    words = normal_forms(written.words).take(written.ids).to_pylist()
    bounds = written.offsets.tolist()
    keys = []
    for row, text in enumerate(map(str.strip, texts)):
        own = words[bounds[row] : bounds[row + 1]]
        keys.append(" ".join(own + _SIGNS.findall(text)) if own else text)
    return keys
