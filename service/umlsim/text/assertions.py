"""Assertion detection: whether a finding is negated, historical, uncertain or a family member's.

This follows ConText (Harkema et al. 2009): a cue such as "no" or "family history of" covers the words after
it, or before it, up to the end of the sentence or a word such as "but".
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from umlsim.text.cue_search import Cue, find_cues, may_have_cues
from umlsim.text.cues import AFFIRMED, Assertion, CueRole
from umlsim.text.leading_cues import leading_assertion
from umlsim.text.tokens import FIELD_SEPARATOR

_SENTENCE_END = re.compile(
    rf"""[.!?;\n{FIELD_SEPARATOR}]  # one class first, so that the search skips quickly
    (?: (?<=[.!?]) (?=\s+[^a-z\s]) | (?<=[a-z]{{4}}[.!?]) \s
      | (?<=[;{FIELD_SEPARATOR}]) | (?<=\n) (?![a-z]) )""",
    re.VERBOSE,
)
"""A single line break before a small letter is taken for wrapping."""
_DENYING_SUFFIX = re.compile(
    r"-(?:free|negative|ve)\b| ?\(-\)| (?:free (?:for|since)\b|(?:free|negative|neg|-ve)\b(?! \w))", re.I
)
"""It negates only the finding that it is attached to: "seizure-free", "HIV negative"."""
_DASHED_ANSWER = re.compile(r" [-–—] (?:(?P<no>no|none|nil)|yes|present)(?= *(?:[.,;\r\n]|$))", re.I)
"""An item of a checklist, "cataract - no", has its own answer whatever stands before it."""
_ANSWERED_NO = re.compile(r"\?\s+(?:no|none|never|denied|denies)(?= *(?:[.,;\r\n]|$))", re.I)
_ASKING_WORD = re.compile(
    "do|does|did|have|has|had|is|are|was|there|you|he|she|the|patient|ever|any|an?|or|and|history|of", re.I
)
"""A question with only these and findings asks whether they occur. "Has the rash improved?" does not."""
_BULLET = re.compile(r"\n(?P<indent>[ \t]*)(?:[-*•–]|\d{1,2}[.)])[ \t]+(?P<text>.*)")
_CLAUSE_BREAK = re.compile(r",| [-–—] ")
_VERB_THEN_AND = re.compile(r"\b(?:is|are|was|were|noted|present|seen|found)\b.*\band\b", re.I)
_SINGULAR_VERB = re.compile(r"\s(?:is|was|has)\b", re.I)
_OWN_PREDICATE = re.compile(
    r"\s(?:(?:is|are|was|were|has|have)\s+)?"
    r"(?:persist|continu|remain|improv|worse|better\b|stable\b|marked\b|controlled\b|unchanged\b)",
    re.I,
)
"""It says that its subject is there, whatever was denied before: "no fever, and cough is improving"."""
_SAID_PRESENT = re.compile(r"\s(?:is\s+)?present(?= *(?:[.,;\r\n]|$))", re.I)
"""After one denied finding and a comma it begins a statement. After several, it may end their list."""
_CLAUSE_OPENING = re.compile(r"(?:,|\band)\s+(?:(?:the|his|her)\s+)?$", re.I)
_LIST_GOES_ON = re.compile(r"[^.;\n]{0,120}\bn?or\b", re.I)
_VERB_WITH_OBJECT = re.compile(r"(?:ruled out|excluded|no longer \w+) (?:any )?")
_LISTED_SUBJECTS = re.compile(
    r"(?:[^,;]{1,60},\s+){1,20}[^,;]{0,60}?\b(?:and|or|nor)\s[^,;]{1,60}?\s(?:were|are|have\s+been)\b", re.I
)
"""The start of "fever, cough, and headache were denied"."""
MAX_HEADING_CHARACTERS = 60
MAX_SCOPE_WORDS = {CueRole.BEFORE: 12, CueRole.AFTER: 3}
"""The most words between a cue and a finding that it covers, not counting other findings."""

_Event = tuple[int, int, Cue | int]
"""A start and an end in characters, and the cue there, or the number of the finding."""


def assertions_in(
    document: str, spans: Sequence[tuple[int, int]], wanted: Sequence[int] | None = None
) -> list[Assertion]:
    """What a document says of each finding, given as `(start, end)` in characters, or of those at `wanted`.

    Words inside a longer finding are never cues: "migraine without aura" denies nothing that follows it.
    """
    wanted = range(len(spans)) if wanted is None else wanted
    if not wanted:
        return []
    boundaries = [0, *map(re.Match.end, _SENTENCE_END.finditer(document)), len(document) + 1]
    sentences = [bisect_right(boundaries, start) - 1 for start, _ in spans]
    by_sentence: dict[int, list[int]] = {sentences[position]: [] for position in wanted}
    for position, sentence in enumerate(sentences):
        if sentence in by_sentence:
            by_sentence[sentence].append(position)

    inherited = {bisect_right(boundaries, start) - 1: flags for start, flags in _list_items(document)}
    assertions = [AFFIRMED] * len(spans)
    for sentence, positions in by_sentence.items():
        start, end = boundaries[sentence : sentence + 2]
        if sentence not in inherited and not may_have_cues(document[start:end]):
            continue
        cues = list(find_cues(document, start, end))
        if sentence in inherited:  # as if the heading's cue began the item
            cues.append(Cue(start, start, CueRole.BEFORE, inherited[sentence]))
        if any(cue.role in MAX_SCOPE_WORDS for cue in cues):
            findings = [spans[position] for position in positions]
            for position, found in zip(positions, _apply_cues(document, start, cues, findings), strict=True):
                assertions[position] = found
    for position in wanted:
        start, end = spans[position]
        if leading := leading_assertion(document, start):
            assertions[position] |= leading
        answer = _DASHED_ANSWER.match(document, end)
        if _DENYING_SUFFIX.match(document, end) or (answer and answer["no"]):
            assertions[position] |= Assertion.NEGATED
        elif answer:
            assertions[position] &= ~Assertion.NEGATED
    answers = {bisect_right(boundaries, no.start()) - 1: no.start() for no in _ANSWERED_NO.finditer(document)}
    for sentence, question_end in answers.items():
        asked = [position for position in by_sentence.get(sentence, []) if spans[position][1] <= question_end]
        if _asks_for_findings(document, boundaries[sentence], question_end, [spans[at] for at in asked]):
            for position in asked:
                assertions[position] |= Assertion.NEGATED
    return [assertions[position] for position in wanted]


def _asks_for_findings(document: str, start: int, end: int, findings: list[tuple[int, int]]) -> bool:
    """Whether a question only asks if its findings are there, as "Any fever or chills?" does."""
    between = []
    for finding_start, finding_end in sorted(findings):
        between.append(document[start:finding_start])
        start = max(start, finding_end)
    between.append(document[start:end])
    return all(map(_ASKING_WORD.fullmatch, re.findall(r"[^\W\d]+", " ".join(between))))


def _list_items(document: str) -> Iterator[tuple[int, Assertion]]:
    """Where each item of a bulleted list begins, if a heading above it has a cue, and what that says."""
    headings: list[tuple[int, Assertion]] = []  # the open ones, outermost first: their indents and flags
    previous_end = 0
    for item in _BULLET.finditer(document):
        above = document[previous_end : item.start()].rstrip()
        if above:  # a new list
            colon = previous_end + len(above) - 1
            headings = [(-1, _flags_of_heading(document, colon))] if above.endswith(":") else []
        elif document.count("\n", previous_end, item.start()):  # a blank line ends the list
            headings = []
        indent = len(item["indent"])
        while headings and headings[-1][0] >= indent:
            headings.pop()
        flags = headings[-1][1] if headings else AFFIRMED
        if flags:
            yield item.start("text"), flags
        if (text := item["text"].rstrip()).endswith(":"):
            headings.append((indent, flags | _flags_of_heading(document, item.start("text") + len(text) - 1)))
        previous_end = item.end()


def _flags_of_heading(document: str, colon: int) -> Assertion:
    """What a heading that ends in a cue, as "Denies:" does, says of each item of its list."""
    heading = document[max(colon - MAX_HEADING_CHARACTERS, 0) : colon]
    heading = _SENTENCE_END.split(heading.rpartition("\n")[2])[-1].rstrip()
    with_colon = heading + ":"
    end = len(with_colon)
    cues = list(find_cues(with_colon, 0, end))
    if not cues or cues[-1].end < len(heading):
        return AFFIRMED
    return _apply_cues(with_colon, 0, cues, [(end, end)])[0]


def _apply_cues(
    document: str, sentence_start: int, cues: list[Cue], findings: list[tuple[int, int]]
) -> list[Assertion]:
    """Sweep one sentence forwards for the cues that precede findings, then backwards for the others."""
    events = _events_in_order(document, cues, findings)
    assertions = [AFFIRMED] * len(findings)
    for number, flags in _sweep_forwards(document, events):
        assertions[number] |= flags
    if any(cue.role is CueRole.AFTER for cue in cues):
        subject_ends = _ends_of_listed_subjects(document, sentence_start, findings)
        for number, flags in _sweep_backwards(document, events, subject_ends):
            assertions[number] |= flags
    return assertions


def _events_in_order(document: str, cues: list[Cue], findings: list[tuple[int, int]]) -> list[_Event]:
    """The findings, and the cues that are no part of a longer finding, from left to right."""
    by_start = sorted(findings)
    starts = [start for start, _ in by_start]
    farthest_ends = [0, *accumulate((end for _, end in by_start), max)]
    finding_starts = set(starts)
    events: list[_Event] = [(*span, number) for number, span in enumerate(findings)]
    for cue in cues:
        # A concept within the cue, such as Mothers or Family history, leaves it a cue.
        if any(farthest_ends[bisect_left(starts, edge)] > edge for edge in (cue.start, cue.end)):
            continue
        # In "CT excluded pneumonia" the finding is the verb's object, so the cue looks forwards.
        verb = _VERB_WITH_OBJECT.match(document, cue.start) if cue.role is CueRole.AFTER else None
        has_object = verb and verb.end() in finding_starts
        events.append((cue.start, cue.end, cue._replace(role=CueRole.BEFORE) if has_object else cue))
    return sorted(events, key=lambda event: event[:2])


def _sweep_forwards(document: str, events: list[_Event]) -> Iterator[tuple[int, Assertion]]:
    """Each finding's number, with what the cues before it say of it."""
    active = AFFIRMED
    words_passed = 0
    last_end = 0
    findings_passed = 0  # since the last cue
    for start, end, event in events:
        if active:
            gap = document[last_end:start]
            words_passed += len(gap.split())
            if words_passed > MAX_SCOPE_WORDS[CueRole.BEFORE]:
                active = AFFIRMED
            elif _OWN_PREDICATE.match(document, end) and _CLAUSE_OPENING.search(gap):
                active &= Assertion.FAMILY
            elif findings_passed == 1 and gap.strip() == "," and _SAID_PRESENT.match(document, end):
                active &= ~Assertion.NEGATED
        if isinstance(event, int):
            yield event, active
            words_passed = 0
        elif event.role is CueRole.BEFORE:
            if findings_passed and Assertion.NEGATED in active and _ends_denial(document, last_end, event):
                active &= ~Assertion.NEGATED
            active |= event.flags
            words_passed = 0
        elif event.role is CueRole.TERMINATOR:
            active &= ~event.flags
        # A finding that is nested in the last one is not another item.
        findings_passed = findings_passed + (start >= last_end) if isinstance(event, int) else 0
        last_end = end


def _sweep_backwards(
    document: str, events: list[_Event], subject_ends: set[int]
) -> Iterator[tuple[int, Assertion]]:
    """Each finding's number, with what the cues after it say of it."""
    active = AFFIRMED
    words_passed = 0
    next_start = next_end = 0
    for start, end, event in reversed(events):
        if active:
            gap = document[end:next_start]
            words_passed += len(gap.split())
            is_cut_off = end not in subject_ends and _is_between_clauses(gap, document, next_end)
            if is_cut_off or words_passed > MAX_SCOPE_WORDS[CueRole.AFTER]:
                active = AFFIRMED
        if isinstance(event, int):
            yield event, active
            words_passed = 0
        elif event.role is CueRole.AFTER:
            active |= event.flags
            words_passed = 0
        elif event.role is CueRole.TERMINATOR:
            active &= ~event.flags
        next_start = start
        next_end = end


def _ends_denial(document: str, denied_end: int, cue: Cue) -> bool:
    """Whether a cue after a denied finding begins a new statement, as in "no fever, history of asthma"."""
    if _LIST_GOES_ON.match(document, denied_end):  # "no fever, history of asthma or rash"
        return False
    return Assertion.UNCERTAIN in cue.flags or "," in document[denied_end : cue.start]


def _is_between_clauses(gap: str, document: str, next_end: int) -> bool:
    """Whether the words between two findings keep a later cue from the first. The second ends at `next_end`.

    Only the pneumonia is negated in "fever, pneumonia ruled out", in "fever was noted and pneumonia excluded"
    and in "has fever and pneumonia was excluded".
    """
    if _CLAUSE_BREAK.search(gap) or _VERB_THEN_AND.search(gap):
        return True
    return gap.split() == ["and"] and bool(_SINGULAR_VERB.match(document, next_end))


def _ends_of_listed_subjects(document: str, sentence_start: int, findings: list[tuple[int, int]]) -> set[int]:
    """The ends of the findings that are whole items of a list which is the sentence's subject."""
    subjects = _LISTED_SUBJECTS.match(document, sentence_start)
    if not subjects:
        return set()
    whole_items = set()
    for start, end in findings:
        item_start = max(sentence_start, document.rfind(",", sentence_start, start) + 1)
        if end < subjects.end() and document[end] == "," and not document[item_start:start].strip():
            whole_items.add(end)
    return whole_items
