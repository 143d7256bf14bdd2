"""A user's corrections of links. Each applies to every entry with the same normalised words and signs."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from umlsim.arrays.strings import as_text, as_texts
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.assertions import Assertion
from umlsim.text.entries import TextEntry, has_negation_cue, read_entries
from umlsim.text.lexicon import open_lexicon
from umlsim.text.normalise import normal_forms, read_words
from umlsim_common.errors import InputError

NO_CONCEPT = "none"
NO_MATCH = frozenset({"", "-", NO_CONCEPT, "no match"})
"""What a person writes for an entry that means no concept."""
HOW = "correction"
_POLARITY = re.compile(r"(no|has)\s+(.+)", re.IGNORECASE)
_SIGNS = re.compile(r"[↑↓⬆⬇<>≤≥+#?]|-(?=\)|$)")
"""Marks that are no words, but tell entries apart: "↑K" and "↓K", "ER+" and "ER-"."""


class _Meaning(NamedTuple):
    concept: int
    is_negated: bool | None = None
    """None where the correction does not say."""


class Corrections:
    def __init__(self, vocabulary: Vocabulary, given: Mapping[str, object]) -> None:
        texts = [as_text(text) for text in given]
        self._meanings: dict[str, _Meaning] = {}
        self._sources: dict[str, str] = {}
        for text, key, entry, correction in zip(
            texts, _keys(texts), read_entries(vocabulary, texts), map(as_text, given.values()), strict=True
        ):
            meaning = _meaning(vocabulary, text, correction.strip())
            if Assertion.NEGATED in entry.assertion and meaning.concept >= 0 and meaning.is_negated is None:
                raise InputError(
                    f"{text!r} is read as negated, so its correction is unclear. Write 'no {correction}' "
                    f"if that is absent, or 'has {correction}' if it is what the whole text means."
                )
            if self._meanings.setdefault(key, meaning) != meaning:
                raise InputError(
                    f"{self._sources[key]!r} and {text!r} have the same words, but different corrections. "
                    "Keep one."
                )
            self._sources.setdefault(key, text)

    def applied(self, texts: Sequence[str], entries: list[TextEntry]) -> list[TextEntry]:
        findings = _keys([entry.text for entry in entries])
        corrected = []
        for text, entry, whole, finding in zip(texts, entries, _keys(texts), findings, strict=True):
            if whole in self._meanings:
                entry = self._corrected(text, entry, whole)
            elif finding and self._passes_to_cued_texts(finding):
                entry = self._corrected(text, entry, finding)
            corrected.append(entry)
        return corrected

    def _passes_to_cued_texts(self, key: str) -> bool:
        """Correcting "MS" corrects "h/o MS". The reverse would be wrong: "old MI" has a code of its own."""
        meaning = self._meanings.get(key)
        return meaning is not None and meaning.concept >= 0 and not meaning.is_negated

    def _corrected(self, text: str, entry: TextEntry, key: str) -> TextEntry:
        concept, is_negated = self._meanings[key]
        source = self._sources[key]
        assertion = entry.assertion
        if is_negated:
            assertion |= Assertion.NEGATED
        elif is_negated is not None and has_negation_cue(source):
            assertion &= ~Assertion.NEGATED
        note = "" if concept >= 0 else "corrected to no match"
        return TextEntry("", assertion, concept, HOW, note if text == source else note_of_source(source))


def note_of_source(source: str) -> str:
    """The note of a row that takes the correction of another text."""
    return f"corrected as {source!r} is"


def as_written(text: str, id: object, is_negated: bool) -> str:
    """The correction that gives a text this link. An id that is missing means no concept."""
    if not isinstance(id, str):
        return NO_CONCEPT
    if is_negated:
        return f"no {id}"
    return f"has {id}" if has_negation_cue(text) else id


def _meaning(vocabulary: Vocabulary, text: str, correction: str) -> _Meaning:
    if correction.lower() in NO_MATCH:
        return _Meaning(-1)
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
    return _Meaning(int(senses.codes[0]), is_negated)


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
