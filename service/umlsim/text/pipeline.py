"""The text pipeline that glosses and corpora share: from text to tokens."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import offsets_of
from umlsim.arrays.hashing import hash_strings
from umlsim.arrays.strings import TEXT
from umlsim.text.phrases import Phrases, make_sieve, phrase_keys
from umlsim.text.stopwords import NUMBER, STOP_WORDS
from umlsim.text.tokens import Tokens, split
from umlsim_common.errors import InputError
from umlsim_common.files import InputFile, text_lines
from umlsim_common.locations import expanded

__all__ = ["Pipeline", "Tokens", "make_pipeline"]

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
        return self.prepare(split(texts))

    def prepare(self, written: Tokens) -> Tokens:
        """`tokenize`, for texts that are already split."""
        tokens = _lowered(written)
        if self.compounds:
            tokens = self._compounded(tokens)
        words = tokens.words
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
        keys = phrase_keys(
            parts.offsets, hash_strings(parts.words)[parts.ids], np.zeros(len(parts.ids), bool), sieve
        )
        keys, listed = np.unique(keys, return_index=True)
        found, covered = Phrases(keys, sieve).find(
            tokens.offsets, hash_strings(tokens.words)[tokens.ids], np.zeros(len(tokens.ids), bool)
        )
        ids = np.where(found < 0, tokens.ids, found + len(tokens.words))[~covered]
        words = pa.concat_arrays([tokens.words, pc.replace_substring(compounds.take(listed), " ", "_")])
        unused = np.bincount(ids, minlength=len(words)) == 0
        joined = Tokens(offsets_of(~covered)[tokens.offsets], ids, words)
        return joined.respelled(pc.if_else(unused, pa.scalar(None, TEXT), words))


def _lowered(tokens: Tokens) -> Tokens:
    return tokens.respelled(pc.utf8_lower(pc.utf8_normalize(tokens.words, "NFC")))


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
