"""The abbreviations that a document defines, as in "myocardial infarction (MI)".

The method is Schwartz and Hearst's (2003): the short form's letters must occur in order in the words before
the bracket, and its first letter must begin a word.
"""

import re
from typing import NamedTuple

MAX_SHORT_FORM_CHARACTERS = 10
MAX_SHORT_FORM_WORDS = 2
_LOOK_BACK_CHARACTERS = 200

_BRACKETED = re.compile(r"[(\[](?<=\s.)([^()\[\]]{2,120})[)\]]")
_ASIDE = re.compile(r"[;,]\s")
"""What follows it in a bracket is no part of the definition: "(MI; n = 12)"."""
_EARLIER_CLAUSES = re.compile(r".*[.;:!?()\[\]]\s", re.DOTALL)
_SIGN = re.compile("[=<>%]")
_WORD = re.compile(r"[^\s/-]+")
_FUNCTION_WORDS = frozenset(["a", "an", "and", "the", "of", "in", "with", "to", "for", "or", "by", "on"])


class AbbreviationDefinition(NamedTuple):
    """`document[long_start:long_end]` is the long form."""

    short_form: str
    long_form: str
    long_start: int
    long_end: int


def find_definitions(document: str) -> list[AbbreviationDefinition]:
    """Each "long form (SF)" and "SF (long form)", in the document's order."""
    definitions = []
    for bracket in _BRACKETED.finditer(document):
        inside = _ASIDE.split(bracket[1], maxsplit=1)[0].rstrip()
        clause_start = max(0, bracket.start() - _LOOK_BACK_CHARACTERS)
        if earlier := _EARLIER_CLAUSES.match(document, clause_start, bracket.start()):
            clause_start = earlier.end()
        clause = document[clause_start : bracket.start()].rstrip()
        if not clause:
            continue
        found = None
        if _is_short_form(inside.strip()):
            found = _define(inside.strip(), clause, clause_start)
        last_word = clause.rsplit(maxsplit=1)[-1]
        if not found and not last_word[1:].islower() and _is_short_form(last_word):
            found = _define(last_word, inside, bracket.start(1))
        if found:
            definitions.append(found)
    return definitions


def defined_abbreviations(document: str) -> dict[str, str]:
    """Each short form's long form. The first definition holds, and "UTIs" defines "UTI" too."""
    long_forms: dict[str, str] = {}
    for definition in find_definitions(document):
        short_form = definition.short_form
        long_forms.setdefault(short_form, definition.long_form)
        if len(short_form) > 2 and short_form.endswith("s") and short_form[-2].isupper():
            long_forms.setdefault(short_form[:-1], definition.long_form)
    return long_forms


def _is_short_form(text: str) -> bool:
    return (
        2 <= len(text) <= MAX_SHORT_FORM_CHARACTERS
        and len(text.split()) <= MAX_SHORT_FORM_WORDS
        and text[0].isalnum()
        and any(map(str.isalpha, text))
        and not _SIGN.search(text)
    )


def _define(short_form: str, candidate: str, offset: int) -> AbbreviationDefinition | None:
    """Find the long form at the end of `candidate`, which is at `offset` in the document."""
    letters = [character.lower() for character in short_form if character.isalnum()]
    words = list(_WORD.finditer(candidate))
    max_words = min(len(letters) + 5, 2 * len(letters))
    words = words[-max_words:]
    if not words:
        return None
    start = _match_initials(letters, words)
    if start is None:
        start = _match_in_order(letters, candidate, words[0].start())
    if start is None:
        return None
    long_form = candidate[start:]
    if len(long_form) <= len(short_form) or short_form in long_form.split():
        return None
    return AbbreviationDefinition(short_form, long_form, offset + start, offset + len(candidate))


def _match_initials(letters: list[str], words: list[re.Match[str]]) -> int | None:
    """Where the last words begin, if the letters are their initials in any order.

    This adds "myotonic dystrophy (DM)" to the published method, and keeps "attenuated adenomatous polyposis
    coli (AAPC)" from losing its first word.
    """
    content_words = [word for word in words if word[0].lower() not in _FUNCTION_WORDS][-len(letters) :]
    if sorted(word[0][0].lower() for word in content_words) == sorted(letters):
        return content_words[0].start()
    return None


def _match_in_order(letters: list[str], candidate: str, earliest: int) -> int | None:
    """Where the shortest ending of `candidate` begins that has the letters in order."""
    position = len(candidate)
    for number in reversed(range(len(letters))):
        position -= 1
        while position >= earliest:
            is_letter = candidate[position].lower() == letters[number]
            if is_letter and (number > 0 or not candidate[position - 1 : position].isalnum()):
                break
            position -= 1
        else:
            return None
    while position > 0 and not candidate[position - 1].isspace():
        position -= 1  # keep a hyphenated word whole
    return position
