"""The one normalisation of words. Terms and typed texts both go through it, so that they can be compared.

A word has two forms. Its *normal form* ignores only what never changes the meaning: case, accents, number,
British spelling, and how a numeral or a Greek letter is written. Its *stem* also drops endings, so that
`hypertensive` matches `hypertension`. Both are keys for comparing, and need not be real words.
"""

from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array
from umlsim.arrays.strings import TEXT, as_numpy, folded
from umlsim.text.keys import GREEK_NAMES
from umlsim.text.tokens import Gap, Written, offsets_without, split

Rules = list[tuple[str, str]]
"""Regular expressions and their replacements, applied in order."""

FUNCTION_WORDS = frozenset({"an", "and", "at", "by", "for", "in", "nos", "of", "on", "or", "the", "to"})
"""Words that never tell two terms apart. `A`, `with` and `without` do, so they are not here."""

_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii".split()  # noqa: SIM905
_WHOLE_WORDS = {
    # X is far more often the chromosome or the ray than ten.
    **{numeral: str(value) for value, numeral in enumerate(_ROMAN, 1) if numeral != "x"},
    **GREEK_NAMES,
    "one": "1",
    "two": "2",
    "three": "3",
    "four": "4",
    "children": "child",
    "feet": "foot",
    "grey": "gray",
    "lice": "louse",
    "men": "man",
    "mice": "mouse",
    "teeth": "tooth",
    "women": "woman",
}
_SINGULARS: Rules = [
    (r"^(..+)ies$", r"\1y"),
    (r"^(.+(?:ss|x|sh|tch|arch|irus|etus|inus))es$", r"\1"),
    (r"^(..+(?:[^dnh]o|gno|eno|cho|cno|ido|ly|the|sta|ia|re))ses$", r"\1sis"),
    (r"^(..+[^sui])s$", r"\1"),
    (r"^(..+oma)ta$", r"\1"),
    (r"^(...+)ae$", r"\1a"),
    (r"^(.*(?:cul|bol|romb|na?ev|cocc|cill|fung|ronch|nisc|ucle|rul|eol))i$", r"\1us"),
    (r"^(.*(?:bacteri|diverticul|atri))a$", r"\1um"),
    (r"^(var|append)ices$", r"\1ix"),
    (r"^(.*phalan)ges$", r"\1x"),
]
_AMERICAN: Rules = [
    (r"ae(..)", r"e\1"),
    (r"(^|..)oe(..|a$)", r"\1e\2"),
    (r"^(..+[^fh])our(|al|ed|ing|less|igenesis)$", r"\1or\2"),
    (r"^(..+[tb])re$", r"\1er"),
    (r"^(...+[iy])s(e|ed|er|ing|ation)$", r"\1z\2"),
    (r"sulph", "sulf"),
    (r"leuco", "leuko"),
    (r"logue$", "log"),
]
_BEFORE_STEMMING: Rules = [(r"^(..+)iti[sc]$", r"\1itid"), (r"^abdomen$", "abdominal")]
"""The English stemmer would take `retinitis` for `retina`."""
_AFTER_STEMMING: Rules = [
    (r"^(..+(?:o|ly|re|sta|ep|ia))si$", r"\1t"),
    (r"^(..+pla)(?:sia|sm)$", r"\1st"),
    (r"^(..+oma)t$", r"\1"),
    (r"^(...+ic)ular$", r"\1l"),
    (r"^(....+?|atr)(?:i|ali|ia|iac|ial|ian|ium|ic|um|us|a|al|ar|eal|ea|e)$", r"\1"),
]
"""Greek and Latin endings, which the English stemmer leaves: `necrosis`, `ischemia`, `ovarian`."""


def read_words(texts: pa.Array) -> Written:
    """The words of texts as they are written, with their positions. The `s` of `Crohn's` is left out."""
    return without_possessives(split(texts, at_digits=True))


def without_possessives(written: Written) -> Written:
    is_s = as_numpy(pc.is_in(written.words, pa.array(["s", "S"], TEXT)))
    after_apostrophe = np.flatnonzero(written.before == Gap.APOSTROPHE.value)
    removed = after_apostrophe[is_s[written.ids[after_apostrophe]]]
    ids, before, starts = (
        np.delete(column, removed) for column in (written.ids, written.before, written.starts)
    )
    return Written(offsets_without(written.offsets, removed), ids, written.words, before, starts)


def normal_forms(words: pa.Array) -> pa.LargeStringArray:
    """Each word without case, accents, plural or British spelling; numerals as digits; Greek spelt out."""
    plain = folded(words)
    places = pc.index_in(plain, pa.array(_WHOLE_WORDS, TEXT))
    replacements = pa.array(_WHOLE_WORDS.values(), TEXT).take(places)
    return pc.coalesce(replacements, _rewritten(_rewritten(plain, _SINGULARS), _AMERICAN))


def stems(normal: pa.Array) -> pa.LargeStringArray:
    """The stems of words that are in their normal form."""
    import Stemmer

    english = Stemmer.Stemmer("english", 0).stemWords(_rewritten(normal, _BEFORE_STEMMING).to_pylist())
    return _rewritten(pa.array(english, TEXT), _AFTER_STEMMING)


def is_function_word(normal: pa.Array) -> Array:
    return as_numpy(pc.is_in(normal, pa.array(sorted(FUNCTION_WORDS), TEXT)))


def is_acronym(texts: pa.Array) -> Array:
    """Whether each text is one short word with two capitals or more: `MI`, `HFrEF`, `IL-2`."""
    short = pc.match_substring_regex(texts, r"^[A-Za-z0-9-]{2,6}$")
    return as_numpy(pc.and_(short, pc.match_substring_regex(texts, "[A-Z].*[A-Z]")))


def _rewritten(words: pa.Array, rules: Rules) -> pa.LargeStringArray:
    # One pass finds the few words that any rule changes.
    affected = pc.match_substring_regex(words, "|".join(pattern for pattern, _ in rules))
    if not pc.any(affected).as_py():
        return words
    changed = reduce(
        lambda some, rule: pc.replace_substring_regex(some, *rule), rules, words.filter(affected)
    )
    return pc.replace_with_mask(words, affected, changed)
