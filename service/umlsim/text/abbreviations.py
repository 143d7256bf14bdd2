"""Expanding the abbreviations, shorthand and lay phrases in a text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from umlsim.text.definitions import defined_abbreviations
from umlsim.text.normalise import FUNCTION_WORDS
from umlsim.text.word_lists import read_pairs

MAX_EXPANSIONS = 4
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[/&+#↑↓]")
_LOW = ("low", "decreased", "reduced", "slow", "↓")
_HIGH = ("high", "raised", "elevated", "increased", "fast", "rapid", "↑")


class AbbreviationSense(NamedTuple):
    long_form: str
    written: tuple[str, ...] | None
    """The short form's exact tokens if it is case-sensitive, or else None."""


class Glossary:
    """Short forms with their long forms, the likeliest first. Hyphens count as spaces."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._senses: dict[tuple[str, ...], list[AbbreviationSense]] = {}
        self._longest: dict[str, int] = {}
        """For each first token, the length in tokens of the longest short form that starts with it."""

    @classmethod
    def of(cls, source: str, long_forms: Mapping[str, str | Sequence[str]], *, cased: bool) -> "Glossary":
        glossary = cls(source)
        for short_form, some in long_forms.items():
            glossary.add(short_form, [some] if isinstance(some, str) else some, cased=cased)
        return glossary

    def add(self, short_form: str, long_forms: Iterable[str], *, cased: bool = False) -> None:
        written = tuple(_TOKEN.findall(short_form))
        if key := tuple(token.lower() for token in written):
            senses = self._senses.setdefault(key, [])
            senses += [AbbreviationSense(long_form, written if cased else None) for long_form in long_forms]
            self._longest[key[0]] = max(self._longest.get(key[0], 0), len(key))

    def longest_at(self, tokens: Sequence[str], first: int) -> tuple[int, list[str]]:
        """How many tokens the longest short form at `first` has, and its long forms."""
        start = tokens[first].lower()
        longest = self._longest.get(start) or self._longest.get(start.removesuffix("s"), 0)
        for length in range(min(longest, len(tokens) - first), 0, -1):
            typed = tuple(tokens[first : first + length])
            singular = (*typed[:-1], typed[-1].removesuffix("s"))
            for written in (typed, singular) if len(typed[-1]) > 3 or typed[-1][:-1].isupper() else (typed,):
                senses = self._senses.get(tuple(token.lower() for token in written), ())
                if long_forms := [sense.long_form for sense in senses if sense.written in (None, written)]:
                    return length, long_forms
        return 0, []


def corpus_glossary(documents: Iterable[str]) -> Glossary:
    """The abbreviations that documents define, each with its commonest long forms."""
    counts: dict[str, Counter[str]] = {}
    for document in documents:
        for short_form, long_form in defined_abbreviations(document).items():
            counts.setdefault(short_form, Counter())[long_form.lower()] += 1
    glossary = Glossary("corpus")
    for short_form, senses in counts.items():
        if not short_form.islower():  # a word in brackets may fit by chance
            glossary.add(short_form, [sense for sense, _ in senses.most_common(MAX_EXPANSIONS)], cased=True)
    return glossary


class ShortForm(NamedTuple):
    start: int
    end: int
    long_forms: list[str]
    source: str


class Expansion(NamedTuple):
    text: str
    sense: int
    """0 if each short form has its likeliest sense."""


def find_short_forms(text: str, glossaries: Sequence[Glossary]) -> list[ShortForm]:
    """The short forms in a text, from left to right. The first glossary that has one wins."""
    matches = list(_TOKEN.finditer(text))
    tokens = [match[0] for match in matches]
    found = []
    first = 0
    while first < len(tokens):
        for glossary in glossaries:
            length, long_forms = glossary.longest_at(tokens, first)
            is_prefix = len(tokens[first]) == length == 1 and text.startswith("-", matches[first].end())
            if length and not is_prefix:  # the L of L-dopa is not "left"
                end = matches[first + length - 1].end()
                found.append(ShortForm(matches[first].start(), end, long_forms, glossary.source))
                first += length - 1
                break
        first += 1
    return found


def expansions(text: str, short_forms: Sequence[ShortForm]) -> Iterator[Expansion]:
    """The text with its short forms written out, in the first few combinations of their senses."""
    for senses in islice(product(*(range(len(one.long_forms)) for one in short_forms)), MAX_EXPANSIONS):
        pieces = []
        done = 0
        for short_form, sense in zip(short_forms, senses, strict=True):
            pieces += [text[done : short_form.start], short_form.long_forms[sense]]
            done = short_form.end
        yield Expansion(" ".join(" ".join([*pieces, text[done:]]).split()), sum(senses))


def abbreviated_by(short_form: str, terms: Iterable[str]) -> list[str]:
    """The terms that have the short form as their initials; else those that have its letters in order.

    A heading may be inverted ("Liver Failure, Acute"), so initials may come in any order.
    """
    letters = re.sub(r"s$|-", "", short_form).lower()
    by_initials = []
    by_letters = []
    for term in terms:
        words = [
            word
            for word in re.findall(r"[a-z]+", term.lower().replace("'s", ""))
            if word not in FUNCTION_WORDS
        ]
        initials = "".join(word[0] for word in words)
        if sorted(initials) == sorted(letters):
            by_initials.append((initials != letters, term))
        elif (
            initials[:1] == letters[0]
            and _has_in_order(letters, initials)
            and _has_in_order("".join(words), letters)
        ):
            by_letters.append(term)
    if by_initials:
        return [term for _, term in sorted(by_initials)]
    return [term for term in by_letters if len(letters) > 2 and len(term) > len(short_form) + 1]


def _has_in_order(text: str, letters: str) -> bool:
    rest = iter(text)
    return all(letter in rest for letter in letters)


def expand_shorthand(text: str) -> str:
    """The text with the built-in list's shorthand written out, each in its commonest sense."""
    return next(expansions(text, find_short_forms(text, [built_in_glossary()]))).text


@cache
def built_in_glossary() -> Glossary:
    glossary = Glossary("list")
    for short_form, long_forms in read_pairs("shorthand"):
        glossary.add(short_form.removeprefix("!"), long_forms, cased=short_form.startswith("!"))
    for measured, (too_little, too_much) in read_pairs("levels"):
        for directions, name in (_LOW, too_little), (_HIGH, too_much):
            for direction, place, level in product(
                directions, ("", "blood", "serum"), ("", "level", "count")
            ):
                glossary.add(f"{direction} {place} {measured} {level}", [name])
    return glossary


@cache
def _roots() -> tuple[re.Pattern[str], dict[str, list[str]]]:
    meanings = dict(read_pairs("roots"))
    starts = "|".join(root[:-1] for root in meanings if root.endswith("-"))
    ends = "|".join(root[1:] for root in meanings if root.startswith("-"))
    return re.compile(rf"\b({starts})o?-?({ends})\b", re.IGNORECASE | re.ASCII), meanings


def find_compounds(text: str) -> list[ShortForm]:
    """Words made of two known roots, with their plain meanings: `nephropathy` is `kidney disease`."""
    pattern, meanings = _roots()
    found = []
    for match in pattern.finditer(text):
        parts = product(meanings[f"{match[1].lower()}-"], meanings[f"-{match[2].lower()}"])
        found.append(ShortForm(match.start(), match.end(), [" ".join(part) for part in parts], "roots"))
    return found
