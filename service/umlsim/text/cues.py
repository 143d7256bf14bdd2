"""The cues of assertion detection, such as "no" and "family history of". The lists are model-written."""

from enum import Enum, IntFlag
from itertools import product
from typing import NamedTuple


class Assertion(IntFlag):
    """What the words around a finding say of it. No flag means that the patient has it now."""

    NEGATED = 1
    HISTORICAL = 2
    FAMILY = 4
    UNCERTAIN = 8


AFFIRMED = Assertion(0)
_EVERY_FLAG = ~AFFIRMED


class CueRole(Enum):
    BEFORE = "stands before the findings that it covers"
    AFTER = "stands after them"
    TERMINATOR = "ends the scope of other cues"
    PSEUDO = "looks like a cue, and is none"


class Rule(NamedTuple):
    role: CueRole
    flags: Assertion


RELATIVES = (
    "mother|father|mom|mum|dad|parent|parents|sister|sisters|brother|brothers|sibling|siblings|son|daughter|"
    "aunt|uncle|cousin|niece|nephew|grandmother|grandfather|grandparent|grandparents|"
    "maternal aunt|paternal aunt|maternal uncle|paternal uncle|maternal grandmother|paternal grandmother|"
    "maternal grandfather|paternal grandfather|relative with|relatives with|family member|family members|"
    "half-brother|half-sister|wife|husband|spouse|sons|daughters|aunts|uncles|cousins|nieces|nephews|"
    "half-brothers|half-sisters|half-sibling|half-siblings|grandma|grandpa|stepfather|stepmother"
)


def _combined(*choices: str) -> str:
    """Every phrase that takes one alternative from each of the choices, in order."""
    return "|".join(map(" ".join, product(*(choice.split("|") for choice in choices))))


_WITH_RELATIVE = _combined("with", "his|her|their", RELATIVES)
_REPORTING = (
    "says|said|states|stated|report|reports|reported|notes|noted|noticed|observed|describes|described|"
    "is concerned|is worried"
)
# A relative who brings the patient in, or who tells of the finding, does not have it.
_COMPANIONS = _combined("by|by his|by her|by their", RELATIVES) + "|" + _WITH_RELATIVE
_INFORMANTS = _combined("per|history from", RELATIVES) + "|" + _combined(RELATIVES, _REPORTING)
# These begin as those do, and are about the relative after all.
_AFFECTED = (
    _combined(RELATIVES, "reported to|noted to|said to|of the patient|of the proband")
    + "|"
    + _combined(_WITH_RELATIVE, "who has|, who has|who also")
)
# Case reports name the parents to say where the patient comes from.
_OF_PARENTS = "healthy|unaffected|consanguineous|non-consanguineous|related|unrelated"
_PARENTAGE = (
    "son of|daughter of|sons of|daughters of|first cousins|second cousins|"
    + _combined(_OF_PARENTS, "parents")
    + "|"
    + _combined("parents are|parents were", _OF_PARENTS)
)
# "Never hospitalised for asthma" denies the stay, and says nothing sure of the asthma.
_CARE = "hospitalised|hospitalized|admitted|intubated|treated|tested|screened"
_KINDS_OF_CARE = "hospitalisations|hospitalizations|admissions|medication|medications|treatment|surgery|tests"
_CARE_NOT_GIVEN = (
    _combined("not|never|not been|never been", _CARE, "for") + "|" + _combined("no", _KINDS_OF_CARE, "for")
)
_DENIALS = "not|never|not been|never been|not be|cannot be|not yet|not clearly|not currently"
OBSERVED = (
    "seen|found|observed|detected|noted|noticed|identified|reported|appreciated|elicited|demonstrated|"
    "documented|visualised|visualized|palpated|heard"
)
_OBSERVABLE = "present|evident|apparent|palpable|visible|audible|detectable|a feature"
_NOT_OBSERVED = _combined(_DENIALS, f"{OBSERVED}|{_OBSERVABLE}")
_PHRASES = {
    Rule(CueRole.BEFORE, Assertion.NEGATED): (
        "no|not|never|neither|nor|without|w/o|nil|denies|denied|denying|deny|negative for|neg for|-ve for|"
        "free of|free from|absence of|no evidence of|no evidence for|no e/o|no sign of|no signs of|no known|"
        "no symptoms of|no complaints of|no c/o|without evidence of|without signs of|never had|"
        "does not have|did not have|ruled out for|negative :|pertinent negatives|"
        "was negative for|were negative for|no report of|no reports of|"
        "none had|none of|failed to reveal|failed to show|rather than|unremarkable for|"
        "not known to have|cannot recall|negative findings|absent findings|absent features|"
        "not present with|lacks|lacked|rules out|ruling out|"
        + _combined(_DENIALS, OBSERVED, "to have")
        + "|"
        + _combined(RELATIVES, "denies|denied|deny")
        + "|"
        + _combined(RELATIVES, "has not|have not|has never|have never|not", "seen|noted|noticed|observed")
    ),
    Rule(CueRole.AFTER, Assertion.NEGATED): (
        "ruled out|was ruled out|were ruled out|is ruled out|has been ruled out|excluded|was excluded|"
        "were excluded|is absent|are absent|was absent|were absent|: absent|: no|: none|: denied|: negative|"
        "was denied|were denied|is denied|did not occur|not occurred|never occurred|been absent|"
        f"was negative|were negative|{_NOT_OBSERVED}"
    ),
    Rule(CueRole.BEFORE, Assertion.HISTORICAL): (
        "history of|h/o|hx|hx of|pmh|pmhx|pmh of|past history|past history of|past medical history|"
        "past medical history of|personal history of|previous|previously|prior|s/p|status post|former|"
        "has recovered from|had recovered from|used to have"
    ),
    Rule(CueRole.AFTER, Assertion.HISTORICAL): (
        "resolved|now resolved|has resolved|in the past|years ago|as a child|in remission|not recurred|"
        + _combined("no longer", f"{OBSERVED}|{_OBSERVABLE}")
    ),
    Rule(CueRole.BEFORE, Assertion.FAMILY): (
        f"family history|family history of|family hx|family hx of|family h/o|fam hx|fhx|fhx of|fh of|fh :|"
        f"f/h|f/h/o|maternal history of|paternal history of|his twin|her twin|{RELATIVES}|{_AFFECTED}|"
        + _combined("in", "the|his|her|their", "family", "has|had|with")
    ),
    Rule(CueRole.AFTER, Assertion.FAMILY): _combined(
        "in|in his|in her|in the|in a|in their", f"{RELATIVES}|family"
    ),
    Rule(CueRole.BEFORE, Assertion.UNCERTAIN): (
        "r/o|rule out|to rule out|possible|probable|suspected|suspicion of|query|concern for|cannot exclude|"
        "cannot rule out|not exclude|not rule out|suspicious for|concerning for|may have|might have|"
        "differential diagnosis|ddx|screening for|evaluate for|monitor for|watch for|risk of|risk for|"
        "at risk of|at risk for|risks of|assess for|screen for|to look for|to exclude|"
        "questionable|suspect|suspicion for|doubt|"
        f"if|in case of|to prevent|prevention of|prophylaxis for|prophylaxis against|{_CARE_NOT_GIVEN}"
    ),
    Rule(CueRole.AFTER, Assertion.UNCERTAIN): (
        "not ruled out|not excluded|not be ruled out|not be excluded|cannot be ruled out|cannot be excluded|"
        "not been ruled out|not been excluded|is suspected|was suspected|is unlikely|was unlikely|"
        "not confirmed|not been confirmed|not be confirmed"
    ),
    Rule(CueRole.TERMINATOR, _EVERY_FLAG): (
        "but|however|although|though|whereas|while|except|apart from|aside from|other than|yet|"
        "presents|presented|presenting|complains|now|today|currently"
    ),
    Rule(CueRole.TERMINATOR, Assertion.NEGATED | Assertion.HISTORICAL | Assertion.UNCERTAIN): (
        "and has|, has|and is|and shows|, admitted|smoker with"
    ),
    Rule(CueRole.TERMINATOR, Assertion.NEGATED): (
        "which|who|because|due to|secondary to|despite|cause of|cause for|positive for|and had|and showed|"
        "and exhibited|and was|and were|and a|and an|and the|, with|, had|reports|endorses|admits|"
        "admitted for|admitted with|developed|positive :|present :|"
        "there is|there was|there are|there were|he|she|they|we|, mild|, mildly|, slight|, slightly|, some|"
        ", very|, markedly|, partial|, one|, two|, a|, an|and suffers|: yes"
    ),
    Rule(
        CueRole.TERMINATOR, Assertion.FAMILY
    ): "patient|proband|he|she|the boy|the girl|the child|the baby|the infant",
    Rule(CueRole.PSEUDO, AFFIRMED): (
        "not only|not just|not necessarily|not always|not all|not known|not certain|not clear|whether or not|"
        "no change|no increase|no decrease|no improvement|no difference|no differences|no longer than|"
        "no significant difference|no significant differences|no significant change|no effect|no doubt|"
        "doubt on|doubt that|"
        "with or without|with and without|with/without|without difficulty|not otherwise specified|"
        "not elsewhere classified|not previously|natural history of|history of present illness|prior to|"
        "day history of|week history of|month history of|year history of|hour history of|"
        "previously described|previously reported|previous studies|not resolved|not yet resolved|"
        "not fully resolved|not completely resolved|never resolved|not respond|not responded|not responding|"
        "no response|no relief|not improve|not improved|not improving|no treatment|not noticed by|"
        "no ,|not able to|previously healthy|previously well|even if|as if|"
        f"{_COMPANIONS}|{_INFORMANTS}|{_PARENTAGE}|" + _combined(_NOT_OBSERVED, "until")
    ),
}

CLOSING_CUES = {
    tuple(phrase.split()): flags
    for flags, phrases in (
        (Assertion.NEGATED, "absent|denied|lacking|not develop|not appear"),
        (Assertion.UNCERTAIN, "unlikely|suspected|is possible|was considered"),
    )
    for phrase in phrases.split("|")
}
"""They cover what precedes them only at the end of a clause: "fever absent", but "absent reflexes"."""


def _rules_by_phrase() -> dict[tuple[str, ...], Rule]:
    rules: dict[tuple[str, ...], Rule] = {}
    for rule, phrases in _PHRASES.items():
        for phrase in phrases.split("|"):
            tokens = tuple(phrase.split())
            rules[tokens] = Rule(rule.role, rule.flags | rules.get(tokens, rule).flags)
    return rules


RULES = _rules_by_phrase()
