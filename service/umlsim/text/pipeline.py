"""The text pipeline that glosses and corpora share: from text to tokens."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import spans
from umlsim.arrays.hashing import hash_strings
from umlsim.arrays.strings import TEXT
from umlsim.text.phrases import HashedTexts, add_phrases, find_phrases, make_sieve
from umlsim.text.stopwords import NUMBER, STOP_WORDS
from umlsim.text.tokens import Tokens, offsets_without, split
from umlsim_common.errors import InputError
from umlsim_common.files import InputFile, text_lines
from umlsim_common.locations import expanded

_REMARK = r"\s[#|].*|[,;\t] ?\d+$"
"""What may follow an entry of a word list: a comment, as Snowball's lists have, or a count."""


@dataclass(frozen=True)
class Pipeline:
    """Lower case, split, join the longest compounds with `_`, drop stop words, and stem."""

    stop_words: tuple[str, ...] = ()
    stop_patterns: tuple[str, ...] = ()
    """A word is dropped if one of these matches anywhere in it."""
    compounds: tuple[str, ...] = ()
    """Each has spaces between its words."""
    stem: bool = False

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Pipeline":
        fields = json.loads(text)
        return cls(stem=fields.pop("stem"), **{name: tuple(items) for name, items in fields.items()})

    def tokenize(self, texts: pa.Array) -> Tokens:
        """No compound reaches from one text into the next."""
        tokens: Tokens = split(texts)
        if self.compounds:
            tokens = self._compounded(_lowered(tokens))
        words = _lower_case(tokens.words)
        dropped = pc.is_in(words, pa.array(self.stop_words, TEXT))
        if self.stop_patterns:
            dropped = pc.or_(dropped, _matches(words, self.stop_patterns))
        if self.stem:
            words = _stemmed(words)
        return tokens.respelled(pc.if_else(dropped, pa.scalar(None, TEXT), words))

    def _compounded(self, tokens: Tokens) -> Tokens:
        compounds = pa.array(self.compounds, TEXT)
        parts = split(compounds)
        sieve = make_sieve(len(parts.ids))
        keys, listed = np.unique(add_phrases(_hashed(parts), sieve), return_index=True)
        firsts, lasts, places = find_phrases(keys, sieve, _hashed(tokens))
        ids = tokens.ids.copy()
        ids[firsts] = len(tokens.words) + places
        absorbed = spans(firsts + 1, lasts - firsts)
        ids = np.delete(ids, absorbed)
        words = pa.concat_arrays([tokens.words, pc.replace_substring(compounds.take(listed), " ", "_")])
        unused = np.bincount(ids, minlength=len(words)) == 0
        joined = Tokens(offsets_without(tokens.offsets, absorbed), ids, words)
        return joined.respelled(pc.if_else(unused, pa.scalar(None, TEXT), words))


def _hashed(tokens: Tokens) -> HashedTexts:
    no_punctuation = np.zeros(len(tokens.ids), np.uint8)
    return HashedTexts(tokens.offsets, tokens.ids, hash_strings(tokens.words), no_punctuation)


def _lower_case(words: pa.Array) -> pa.Array:
    return pc.utf8_lower(pc.utf8_normalize(words, "NFC"))


def _lowered(tokens: Tokens) -> Tokens:
    return tokens.respelled(_lower_case(tokens.words))


def _matches(words: pa.Array, patterns: Iterable[str]) -> pa.Array:
    # A word's only boundaries are its ends, whereas RE2 would see one beside each accented letter.
    either = "|".join(f"(?:{pattern})" for pattern in patterns)
    return pc.match_substring_regex(
        words, re.sub(r"\\.", lambda m: "(?:^|$)" if m[0] == r"\b" else m[0], either)
    )


def _stemmed(words: pa.Array) -> pa.Array:
    import Stemmer

    stems = pa.array(Stemmer.Stemmer("porter", 0).stemWords(words.to_pylist()), TEXT)
    return pc.if_else(pc.equal(stems, ""), words, stems)


def make_pipeline(
    stoplist: str | os.PathLike[str] | None = "default",
    compounds: str | os.PathLike[str] | None = None,
    stem: bool = False,
) -> Pipeline:
    """`stoplist` is "default", "none" or None, or a file of words or of `/patterns/`, one a line."""
    if stoplist is None or stoplist == "none":
        words = tuple[str, ...]()
        patterns = tuple[str, ...]()
    elif stoplist == "default":
        words = STOP_WORDS
        patterns = (NUMBER,)
    else:
        words, patterns = _read_stoplist(InputFile(expanded(stoplist)))
    joined = _read_compounds(InputFile(expanded(compounds))) if compounds else ()
    return Pipeline(words, patterns, joined, bool(stem))


def _entries(file: InputFile) -> Iterator[tuple[int, str]]:
    """Without comments, or the Ngram Statistics Package's `@stop.mode` line."""
    entries = [
        (number, text) for number, line in text_lines(file) if (text := line.strip()) and text[0] not in "#|@"
    ]
    if not entries:
        raise InputError(f"{file} lists no words.")
    return iter(entries)


def _read_stoplist(file: InputFile) -> tuple[tuple[str, ...], tuple[str, ...]]:
    words = []
    patterns = []
    for number, entry in _entries(file):
        if not entry.startswith("/"):
            words.append(re.sub(_REMARK, "", entry))
        elif not (parts := re.fullmatch(r"/(.+)/(i?)", entry)):
            raise file.error(number, "a pattern stands between two slashes, as in /\\bthe\\b/.")
        else:
            patterns.append(f"(?i){parts[1]}" if parts[2] else parts[1])
            try:
                _matches(pa.array(["word"], TEXT), patterns[-1:])
            except pa.ArrowInvalid as error:
                raise file.error(number, f"the pattern cannot be used ({error}).") from error
    return tuple(sorted(_lowered(split(pa.array(words, TEXT))).words.to_pylist())), tuple(patterns)


def _read_compounds(file: InputFile) -> tuple[str, ...]:
    phrases = [re.sub(_REMARK, "", entry).replace("_", " ") for _, entry in _entries(file)]
    tokens = _lowered(split(pa.array(phrases, TEXT)))
    lists = pa.LargeListArray.from_arrays(tokens.offsets, tokens.words.take(tokens.ids))
    compounds = pc.binary_join(lists.filter(np.diff(tokens.offsets) > 1), pa.scalar(" ", TEXT))
    return tuple(sorted(compounds.unique().to_pylist()))
