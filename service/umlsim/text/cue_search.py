"""Finding the cues in a sentence, and which way each one looks."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from umlsim.text.cues import CLOSING_CUES, OBSERVED, RULES, Assertion, CueRole, Rule
from umlsim.text.stopwords import STOP_WORDS


class Cue(NamedTuple):
    start: int
    end: int
    role: CueRole
    flags: Assertion


_TOKEN = re.compile(r"(\w+(?:[-/'’](?!(?:hour|day|week|month|year)\b)\w+)*|[,:]|-ve\b)")
"""A hyphenated word is one token, so that "no-reflow" holds no cue. A duration such as "3-day" is two."""
_NEXT_QUESTION = re.compile(r"\s+[A-Z]+[^:.A-Z]{0,40}: ?(?i:yes|no|none|unknown|present|absent|denied)\b")
"""What follows an answer on a form whose questions share a line: "Fever: No Cough: Yes"."""
_HAS_NOT_OBSERVED = re.compile(rf"\bha(?:s|ve|d)(?:n['’]t|\s+not|\s+never)\s+(?:{OBSERVED})$", re.I)
_NO_OBJECT = r"at|in|on|by|to|with|during|before|after|since|over|again|and|or|but|despite|while|when|\w+ly"
_NEVER_OBSERVED = re.compile(rf"never\s+(?:{OBSERVED}) (?!(?:{_NO_OBJECT})\b)\w", re.I)
_MAX_VERB_CHARACTERS = 40
_PREFIXES = frozenset(
    phrase[:length] for phrase in [*RULES, *CLOSING_CUES] for length in range(1, len(phrase) + 1)
)
_SINGLE_TOKENS = frozenset(phrase[0] for phrase in [*RULES, *CLOSING_CUES] if len(phrase) == 1)


_KEEP_LETTERS = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256))


def _letter_runs(text: str) -> list[bytes]:
    """A rough split into words, several times as fast as `_TOKEN`."""
    return text.encode("ascii", "replace").translate(_KEEP_LETTERS).split()


def _keyword_of(phrase: tuple[str, ...]) -> bytes:
    """A word that is a cue by itself, which adds no keyword, or else the longest that is no stop word."""
    words = map(bytes.decode, _letter_runs(" ".join(phrase)))
    return max(words, key=lambda word: (_is_scoping_cue((word,)), word not in STOP_WORDS, len(word))).encode()


def _is_scoping_cue(phrase: tuple[str, ...]) -> bool:
    return phrase in RULES and RULES[phrase].role in (CueRole.BEFORE, CueRole.AFTER)


_KEYWORDS = frozenset(map(_keyword_of, [*CLOSING_CUES, *filter(_is_scoping_cue, RULES)]))
"""One distinctive word of each cue, as a pre-filter: most sentences have none and are skipped."""
_CONTRACTED_NOT = re.compile(r"(?:do|does|did|has|have|had|is|are|was|were)n['’]t")


def may_have_cues(sentence: str) -> bool:
    lowered = sentence.lower()
    return "n't" in lowered or "n’t" in lowered or not _KEYWORDS.isdisjoint(_letter_runs(lowered))


def find_cues(text: str, start: int, end: int) -> Iterator[Cue]:
    """The cues in `text[start:end]`, from left to right. Where two overlap, the longer wins."""
    sentence = text[start:end]
    pieces = _TOKEN.split(sentence)  # gaps and tokens by turns, which is faster than a match for each token
    piece_starts = list(accumulate(map(len, pieces), initial=start))
    written = pieces[1::2]
    tokens = tuple(map(str.lower, written))
    if "'" in sentence or "’" in sentence:
        tokens = tuple("not" if _CONTRACTED_NOT.fullmatch(token) else token for token in tokens)
    pairs = enumerate(pairwise((*tokens, "")))
    next_free = 0
    for first in [place for place, pair in pairs if pair[0] in _SINGLE_TOKENS or pair in _PREFIXES]:
        if first < next_free:
            continue
        length, rule = _longest_rule(tokens, first)
        if not rule:
            continue
        cue = Cue(piece_starts[2 * first + 1], piece_starts[2 * (first + length)], *rule)
        if first and tokens[first : first + length] == ("negative", ":"):
            continue  # a heading only at the start: "HIV negative: rash"
        if written[first] == "IF" and not sentence.isupper():
            continue  # an abbreviation, as of intrinsic factor
        if tokens[first] == ":" and cue.role is CueRole.AFTER and not _ends_an_answer(text, cue.end, end):
            continue
        if cue.role is CueRole.BEFORE and _is_bracketed(text, cue):
            cue = cue._replace(role=CueRole.AFTER)  # "asthma (father)"
        elif cue.role is CueRole.AFTER and (
            _is_heading(tokens, first, first + length) or _is_active(text, cue)
        ):
            cue = cue._replace(role=CueRole.BEFORE)
        yield cue
        # A terminator's last word can begin a cue: ", with no fever".
        next_free = first + (1 if cue.role is CueRole.TERMINATOR else length)


def _longest_rule(tokens: tuple[str, ...], first: int) -> tuple[int, Rule | None]:
    """The longest cue that begins at a token, and how many tokens it has."""
    longest: tuple[int, Rule | None] = 0, None
    after = first + 1
    while after <= len(tokens) and (phrase := tokens[first:after]) in _PREFIXES:
        closes_clause = tokens[after : after + 1] in ((), (",",))
        if phrase in CLOSING_CUES and (closes_clause or _is_heading(tokens, first, after)):
            longest = len(phrase), Rule(CueRole.AFTER, CLOSING_CUES[phrase])
        elif phrase in RULES:
            longest = len(phrase), RULES[phrase]
        after += 1
    return longest


def _is_heading(tokens: tuple[str, ...], first: int, after: int) -> bool:
    """Whether these tokens open a clause and a colon follows, as in "Not present: ptosis"."""
    return (first == 0 or tokens[first - 1] == ",") and tokens[after : after + 1] == (":",)


def _is_bracketed(text: str, cue: Cue) -> bool:
    return text.endswith("(", 0, cue.start) and text.startswith(")", cue.end)


def _is_active(text: str, cue: Cue) -> bool:
    """Whether its verb takes the findings as objects: "has not noted seizures", not "were not noted"."""
    earliest = max(0, cue.end - _MAX_VERB_CHARACTERS)
    return bool(_HAS_NOT_OBSERVED.search(text, earliest, cue.end) or _NEVER_OBSERVED.match(text, cue.start))


def _ends_an_answer(text: str, position: int, end: int) -> bool:
    """The "no" of "fever: no" is an answer. That of "eyes: no ptosis" begins a finding under a heading."""
    goes_on = text[position : min(end, position + 20)].strip(" .\r\n")[:1].isalnum()
    return not goes_on or bool(_NEXT_QUESTION.match(text, position, end))
