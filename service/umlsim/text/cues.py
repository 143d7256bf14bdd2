"""The cues of assertion detection, such as "no" and "family history of". The lists are model-written."""

import re
from collections.abc import Iterator
from enum import Enum, IntFlag
from typing import NamedTuple

from umlsim.text.stopwords import STOP_WORDS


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


class _Rule(NamedTuple):
    role: CueRole
    flags: Assertion


class Cue(NamedTuple):
    start: int
    end: int
    role: CueRole
    flags: Assertion


RELATIVES = (
    "mother|father|mom|mum|dad|parent|parents|sister|sisters|brother|brothers|sibling|siblings|son|daughter|"
    "aunt|uncle|cousin|niece|nephew|grandmother|grandfather|grandparent|grandparents|"
    "maternal aunt|paternal aunt|maternal uncle|paternal uncle|maternal grandmother|paternal grandmother|"
    "maternal grandfather|paternal grandfather|relative with|relatives with|family member|family members|"
    "half-brother|half-sister|wife|husband|spouse"
)


def _about_relatives(*forms: str) -> str:
    """Each form, with each relative in place of its `{}`."""
    return "|".join(form.format(relative) for form in forms for relative in RELATIVES.split("|"))


_WITH_RELATIVE = "with his {}", "with her {}", "with their {}"
_REPORTING = (
    "says|said|states|stated|report|reports|reported|notes|noted|noticed|observed|describes|described|"
    "is concerned|is worried"
)
# A relative who brings the patient in, or who tells of the finding, does not have it.
_COMPANIONS = _about_relatives("by {}", "by his {}", "by her {}", "by their {}", *_WITH_RELATIVE)
_INFORMANTS = _about_relatives("per {}", "history from {}", *("{} " + verb for verb in _REPORTING.split("|")))
# These begin as those do, and are about the relative after all.
_AFFECTED = _about_relatives(
    "{} reported to",
    "{} noted to",
    "{} said to",
    "{} of the patient",
    "{} of the proband",
    *(f"{form} {clause}" for form in _WITH_RELATIVE for clause in ("who has", ", who has", "who also")),
)
# Case reports name the parents to say where the patient comes from.
_PARENTAGE = "son of|daughter of|" + "|".join(
    form.format(kind)
    for form in ("{} parents", "parents are {}", "parents were {}")
    for kind in ("healthy", "unaffected", "consanguineous", "non-consanguineous", "related", "unrelated")
)
# "Never hospitalised for asthma" denies the stay, and says nothing sure of the asthma.
_CARE_NOT_GIVEN = "|".join(
    f"{denial} {care} for"
    for denials, cares in (
        (
            "not|never|not been|never been",
            "hospitalised|hospitalized|admitted|intubated|treated|tested|screened",
        ),
        ("no", "hospitalisations|hospitalizations|admissions|medication|medications|treatment|surgery|tests"),
    )
    for denial in denials.split("|")
    for care in cares.split("|")
)
_PHRASES = {
    _Rule(CueRole.BEFORE, Assertion.NEGATED): (
        "no|not|never|neither|nor|without|w/o|nil|denies|denied|denying|deny|negative for|neg for|-ve for|"
        "free of|free from|absence of|no evidence of|no evidence for|no e/o|no sign of|no signs of|no known|"
        "no symptoms of|no complaints of|no c/o|without evidence of|without signs of|never had|"
        "does not have|did not have|ruled out for|negative :|pertinent negatives|"
        "was negative for|were negative for|no report of|no reports of|"
        "none had|none of|failed to reveal|failed to show|rather than|unremarkable for|"
        + _about_relatives("{} denies", "{} denied", "{} deny")
    ),
    _Rule(CueRole.AFTER, Assertion.NEGATED): (
        "ruled out|was ruled out|were ruled out|is ruled out|has been ruled out|excluded|was excluded|"
        "were excluded|is absent|are absent|was absent|were absent|: absent|: no|: none|: denied|: negative|"
        "not present|not seen|not found|not observed|not detected|not noted|not identified|not reported|"
        "not evident|not appreciated|not elicited|was denied|were denied|is denied|did not occur|"
        "not palpable|never occurred|never observed|never seen|never noted|was negative|were negative"
    ),
    _Rule(CueRole.BEFORE, Assertion.HISTORICAL): (
        "history of|h/o|hx|hx of|pmh|pmhx|pmh of|past history|past history of|past medical history|"
        "past medical history of|personal history of|previous|previously|prior|s/p|status post|former"
    ),
    _Rule(CueRole.AFTER, Assertion.HISTORICAL): (
        "resolved|now resolved|has resolved|in the past|years ago|as a child|in remission|no longer present|"
        "not recurred"
    ),
    _Rule(CueRole.BEFORE, Assertion.FAMILY): (
        f"family history|family history of|family hx|family hx of|family h/o|fam hx|fhx|fhx of|fh of|fh :|"
        f"f/h|f/h/o|maternal history of|paternal history of|his twin|her twin|{RELATIVES}|{_AFFECTED}"
    ),
    _Rule(CueRole.AFTER, Assertion.FAMILY): "|".join(
        f"in {owner}{relative}"
        for owner in ("", "his ", "her ", "the ", "a ", "their ")
        for relative in (*RELATIVES.split("|"), "family")
    ),
    _Rule(CueRole.BEFORE, Assertion.UNCERTAIN): (
        "r/o|rule out|to rule out|possible|probable|suspected|suspicion of|query|concern for|cannot exclude|"
        "cannot rule out|not exclude|not rule out|suspicious for|concerning for|may have|might have|"
        "differential diagnosis|ddx|screening for|evaluate for|monitor for|watch for|risk of|risk for|"
        "at risk of|at risk for|"
        f"if|in case of|to prevent|prevention of|prophylaxis for|prophylaxis against|{_CARE_NOT_GIVEN}"
    ),
    _Rule(CueRole.AFTER, Assertion.UNCERTAIN): (
        "not ruled out|not excluded|not be ruled out|not be excluded|cannot be ruled out|cannot be excluded|"
        "not been ruled out|not been excluded|is suspected|was suspected|is unlikely|was unlikely"
    ),
    _Rule(CueRole.TERMINATOR, _EVERY_FLAG): (
        "but|however|although|though|whereas|while|except|apart from|aside from|other than|yet|"
        "presents|presented|presenting|complains|now|today|currently"
    ),
    _Rule(CueRole.TERMINATOR, Assertion.NEGATED | Assertion.HISTORICAL | Assertion.UNCERTAIN): (
        "and has|, has|and is|and shows|, admitted|smoker with"
    ),
    _Rule(CueRole.TERMINATOR, Assertion.NEGATED): (
        "which|who|because|due to|secondary to|despite|cause of|cause for|positive for|and had|and showed|"
        "and exhibited|and was|and were|and a|and an|and the|, with|, had|reports|endorses|admits|"
        "admitted for|admitted with|developed|positive :|"
        "there is|there was|there are|there were|he|she|they|we|, mild|, mildly|, slight|, slightly|, some|"
        ", very|, markedly|, partial|, one|, two|, a|, an|and suffers|: yes"
    ),
    _Rule(
        CueRole.TERMINATOR, Assertion.FAMILY
    ): "patient|proband|he|she|the boy|the girl|the child|the baby|the infant",
    _Rule(CueRole.PSEUDO, AFFIRMED): (
        "not only|not just|not necessarily|not always|not all|not known|not certain|not clear|whether or not|"
        "no change|no increase|no decrease|no improvement|no difference|no differences|no longer than|"
        "no significant difference|no significant differences|no significant change|no effect|no doubt|"
        "with or without|with and without|with/without|without difficulty|not otherwise specified|"
        "not elsewhere classified|not previously|natural history of|history of present illness|prior to|"
        "day history of|week history of|month history of|year history of|hour history of|"
        "previously described|previously reported|previous studies|not resolved|not yet resolved|"
        "not fully resolved|not completely resolved|never resolved|not respond|not responded|not responding|"
        "no response|no relief|not improve|not improved|not improving|no treatment|"
        "no ,|not able to|previously healthy|previously well|even if|as if|"
        f"{_COMPANIONS}|{_INFORMANTS}|{_PARENTAGE}"
    ),
}

LACK_OF = re.compile(r"[Ll](?<!\w.)(?i:ack\s+of)\s+")  # a class first, so that the search skips quickly
"""It denies only the term right after it, since a lack is often one item in a list of findings."""

_TOKEN = re.compile(r"-ve\b|\w+(?:[-/'’](?!(?:hour|day|week|month|year)\b)\w+)*|[,:]")
"""A hyphenated word is one token, so that "no-reflow" holds no cue. A duration such as "3-day" is two."""
_NEXT_QUESTION = re.compile(r"\s+[A-Z]+[^:.A-Z]{0,40}: ?(?i:yes|no|none|unknown|present|absent|denied)\b")
"""What follows an answer on a form whose questions share a line: "Fever: No Cough: Yes"."""
_CLOSING_DENIALS = frozenset({"absent", "denied"})
"""They negate what precedes them only at the end of a clause: "fever absent", but "absent reflexes"."""


def _rules_by_phrase() -> dict[tuple[str, ...], _Rule]:
    rules: dict[tuple[str, ...], _Rule] = {}
    for rule, phrases in _PHRASES.items():
        for phrase in phrases.split("|"):
            tokens = tuple(phrase.split())
            rules[tokens] = _Rule(rule.role, rule.flags | rules.get(tokens, rule).flags)
    return rules


_RULES = _rules_by_phrase()
_PREFIXES = frozenset(phrase[:length] for phrase in _RULES for length in range(1, len(phrase) + 1))
_FIRST_TOKENS = frozenset(phrase[0] for phrase in _RULES) | _CLOSING_DENIALS


def _keyword_of(phrase: tuple[str, ...]) -> str:
    """A token that is a cue by itself, which adds no keyword, or else the longest that is no stop word."""
    return max(phrase, key=lambda token: (_is_scoping_cue((token,)), token not in STOP_WORDS, len(token)))


def _is_scoping_cue(phrase: tuple[str, ...]) -> bool:
    return phrase in _RULES and _RULES[phrase].role in (CueRole.BEFORE, CueRole.AFTER)


_KEYWORDS = _CLOSING_DENIALS | frozenset(map(_keyword_of, filter(_is_scoping_cue, _RULES)))
"""One distinctive token of each cue, as a pre-filter: most sentences have none and are skipped."""
_CONTRACTED_NOT = re.compile(r"(?:do|does|did|has|have|had|is|are|was|were)n['’]t")


def may_have_cues(sentence: str) -> bool:
    lowered = sentence.lower()
    return "n't" in lowered or "n’t" in lowered or not _KEYWORDS.isdisjoint(_TOKEN.findall(lowered))


def find_cues(text: str, start: int, end: int) -> Iterator[Cue]:
    """The cues in `text[start:end]`, from left to right. Where two overlap, the longer wins."""
    matches = list(_TOKEN.finditer(text, start, end))
    words = [match[0].lower() for match in matches]
    tokens = tuple(["not" if word[-1] == "t" and _CONTRACTED_NOT.fullmatch(word) else word for word in words])
    next_free = 0
    for first, token in enumerate(tokens):
        if token not in _FIRST_TOKENS or first < next_free:
            continue
        if token in _CLOSING_DENIALS and tokens[first + 1 : first + 2] in ((), (",",)):
            yield Cue(*matches[first].span(), CueRole.AFTER, Assertion.NEGATED)
            continue
        length = 0
        after = first + 1
        while after <= len(tokens) and tokens[first:after] in _PREFIXES:
            if tokens[first:after] in _RULES:
                length = after - first
            after += 1
        if not length:
            continue
        cue = Cue(
            matches[first].start(), matches[first + length - 1].end(), *_RULES[tokens[first : first + length]]
        )
        if first and tokens[first : first + length] == ("negative", ":"):
            continue  # a heading only at the start: "HIV negative: rash"
        if matches[first][0] == "IF" and not text[start:end].isupper():
            continue  # an abbreviation, as of intrinsic factor
        if token == ":" and cue.role is CueRole.AFTER and not _ends_an_answer(text, cue.end, end):
            continue
        yield cue
        # A terminator's last word can begin a cue: ", with no fever".
        next_free = first + (1 if cue.role is CueRole.TERMINATOR else length)


def _ends_an_answer(text: str, position: int, end: int) -> bool:
    """The "no" of "fever: no" is an answer. That of "eyes: no ptosis" begins a finding under a heading."""
    goes_on = text[position : min(end, position + 20)].strip(" .\r\n")[:1].isalnum()
    return not goes_on or bool(_NEXT_QUESTION.match(text, position, end))
