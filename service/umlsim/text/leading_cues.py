"""The cues that cover only the very next finding: "lack of", "(-)", "?" and "her sister's"."""

import re

from umlsim.text.cues import AFFIRMED, RELATIVES, Assertion

LACK_OF = re.compile(r"\black\s+of\s+", re.I)
"""A lack is often one item in a list of findings, so it says nothing of the later ones."""
SIGNS = frozenset({"(-)", "neg", "ø"})
"""They must open a clause, since "ER neg breast cancer" denies nothing."""
_CLAUSE_END = re.compile(r"(?:^|[,;.:\n])\s*\S+\s*\Z")
POSSESSIVES = frozenset(
    relative + ending for relative in RELATIVES.split("|") for ending in ("'s", "’s", "'", "’")
)
_LOOK_BACK_CHARACTERS = 20


def leading_assertion(document: str, start: int) -> Assertion:
    """What the words just before the finding at `start` say of it."""
    before = document[max(0, start - _LOOK_BACK_CHARACTERS) : start].lower()
    word = (before.split() or [""])[-1]
    if word == "of" and any(lack.end() == len(before) for lack in LACK_OF.finditer(before)):
        return Assertion.NEGATED
    if word in SIGNS and _CLAUSE_END.search(before):
        return Assertion.NEGATED
    if word == "?" and before.endswith("?"):
        return Assertion.UNCERTAIN
    return Assertion.FAMILY if word in POSSESSIVES else AFFIRMED
