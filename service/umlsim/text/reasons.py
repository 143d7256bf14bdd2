"""How a text matched a concept, in words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from umlsim.arrays.compiled import Array
from umlsim.text.assertions import assertions_in
from umlsim.text.candidates import EXACT, Candidates
from umlsim.text.cues import Assertion
from umlsim.text.entries import TextEntry, assertion_at
from umlsim.text.entry_cues import is_beyond_ending
from umlsim.text.readings import Reading

_SOURCES = {
    "document": "abbreviation in the document",
    "user": "your abbreviation",
    "corpus": "abbreviation in the corpus",
    "list": "shorthand",
    "roots": "word parts",
    "initials": "initials in the document",
}
_WAYS = {"typo_share": "spelling", "root_share": "word form", "synonym_share": "similar word"}
_DEVIATION = re.compile(
    r"\b(?:abnormal|anomal|absen|lack|loss|poor|reduced|decreased|impair|inability|delay|disturb|difficult"
    r"|problem|trouble|issue|disorder|disease|defect|deficit|dysfunction)",
    re.IGNORECASE,
)
"""Such a word makes a finding of something normal, such as a pulse."""
DENIES_THE_NORMAL = "it denies something normal, which may itself be a finding; write what was found"


class Reason(NamedTuple):
    concept: int
    term: int
    how: str
    note: str
    reading: Reading
    matched_part: tuple[int, int] | None
    """Where the matched words lie in the reading, if they are not the whole entry."""
    is_part_of_term: bool

    def names_the_normal(self, term: str) -> bool:
        """Whether the term alone says that something is wrong, as *Abnormal pulse* does for "pulses".

        To deny that term would invert "pulses not palpable".
        """
        return bool(_DEVIATION.search(term)) and not _DEVIATION.search(self.reading.text)

    def assertion_of_part(self, text: str, entry: TextEntry) -> Assertion:
        """What the cues in `text` say of the matched words."""
        start, end = self.matched_part or (0, 0)
        inner = assertions_in(self.reading.text, [(start, end)])[0]
        typed = self.reading.typed if self.reading.expanded else self.reading.text[start:end]
        text = " ".join(text.split())
        is_typed = bool(typed) and typed in text
        rest = entry.text.rpartition(typed)[2] if is_typed else self.reading.text[end:]
        of_entry = entry.assertion
        if is_beyond_ending(text.rpartition(entry.text)[2], rest):
            of_entry &= ~Assertion.NEGATED
        if not is_typed:
            return inner | of_entry
        if not entry.assertion:
            return inner | assertion_at(text, typed)
        # A cue at either end was applied to the whole entry, but its scope may not reach this part.
        words = entry.text.split()
        scoped = assertion_at(text, words[0]) | assertion_at(text, words[-1]) & ~Assertion.NEGATED
        return assertion_at(text, typed) | of_entry & ~scoped


def reasons_for(candidates: Candidates, rows: Array) -> Iterator[Reason]:
    matches = candidates.matches
    written = matches.written
    offsets = written.offsets.tolist()
    starts = written.starts.tolist()
    ends = written.ends.tolist()
    is_content = (matches.typed.weights[written.ids] > 0).tolist()
    names = "score", "same_letters", "term_words_missed", "term_markers_missed", *_WAYS
    evidence = zip(*(matches.column(name)[rows].tolist() for name in names), strict=True)
    found = (matches.rows, matches.concepts, matches.terms, matches.matched)
    for (score, same_letters, words_missed, markers_missed, *ways), row, concept, term, bits in zip(
        evidence, *(column[rows].tolist() for column in found), strict=True
    ):
        reading = candidates.readings[row]
        tokens = [token for token in range(offsets[row], offsets[row + 1]) if is_content[token]]
        matched = [token for token in tokens if bits >> min(token - offsets[row], 62) & 1]
        seen = {reading.text[starts[token] : ends[token]].lower() for token in matched}
        spelt = (reading.text[starts[token] : ends[token]] for token in tokens)
        missed = [word for word in spelt if word.lower() not in seen]

        steps = list(dict.fromkeys(_SOURCES[short_form.source] for short_form in reading.expanded))
        steps += [way for way, share in zip(_WAYS.values(), ways, strict=True) if share]
        if missed or reading.is_partial:
            steps.append("part of the text")
        is_part_of_term = bool(words_missed or markers_missed)
        if is_part_of_term:
            steps.append("part of the term")
        how = ", ".join(steps) or ("exact" if same_letters else "same words" if score > EXACT else "similar")

        notes = [f"read as {reading.text!r}"] if reading.expanded or reading.is_partial else []
        if missed:
            notes.append(f"not matched: {' '.join(missed)}")
        part = (starts[matched[0]], ends[matched[-1]]) if matched and (missed or reading.is_partial) else None
        yield Reason(concept, term, how, "; ".join(notes), reading, part, is_part_of_term)


def why_nothing_matches(text: str, vocabulary: str, restricted: bool) -> str:
    if not any(character.isalnum() for character in text):
        return "the text has no words"
    among = " among those in `under`" if restricted else ""
    script = "" if any("a" <= character <= "z" for character in text.lower()) else "; is it in English?"
    return f"no term of {vocabulary}{among} has any of its words{script}"
