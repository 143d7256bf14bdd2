"""The keys under which ids, codes and terms are looked up. Stored and typed texts are keyed alike."""

import unicodedata
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays import hashing
from umlsim.arrays.compiled import Array
from umlsim.arrays.strings import folded

_WEB = r"^https?://(?:www\.)?"
CODE_SPELLINGS = [
    (_WEB + r"(?:purl\.obolibrary\.org/obo|ebi\.ac\.uk/efo|orpha\.net/ordo)/", ""),
    (_WEB + r"(?:identifiers\.org|purl\.bioontology\.org/ontology)/(\w+)[/:]", r"\1:"),
    (_WEB + r"id\.nlm\.nih\.gov/mesh/(?:\d{4}/)?", "msh:"),
    (_WEB + r"snomed\.info/id/", "snomedct_us:"),
    (_WEB + r"omim\.org/(?:entry|phenotypicseries)/", "omim:"),
    (r"^([a-z]+)_([a-z]?\d+)$", r"\1:\2"),
    ("^mesh:", "msh:"),
    (r"^(?:snomed|snomed[_ -]?ct|sct|sctid|snomedct_us_[\d_]+):", "snomedct_us:"),
    ("^umls(?:_cui)?:", ""),
    ("^mim:", "omim:"),
    ("^omimps:", "omim:ps"),
    ("^(?:orpha|ordo):", "orphanet:"),
    ("^ncit:", "nci:"),
    ("^meddra:", "mdr:"),
    ("^loinc:", "lnc:"),
    ("^rxcui:", "rxnorm:"),
    ("^ncbitaxon:", "ncbi:"),
    (r"^icd-(\d+)-?(cm|pcs)?:", r"icd\1\2:"),
    ("^icd9:", "icd9cm:"),
    ("^hpo:(?:hp:)?", "hp:"),
    ("^(?:go:(go)|hgnc:(hgnc)):", r"\1\2:"),
]
"""Rewrite rules for folded text, applied in order, that give each source one canonical prefix."""
_REWRITTEN = "|".join(pattern for pattern, _ in CODE_SPELLINGS)

GREEK_LETTER = "[α-ω]"
GREEK_NAMES = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in map(chr, range(ord("α"), ord("ω") + 1))
}
_GREEK_IN_LATIN = f"{GREEK_LETTER}.*[a-z]|[a-z].*{GREEK_LETTER}"
_MICRO_UNIT = r"(?:^|[^a-z])μ[a-z]"

_FLOAT_CODE = r"^((?:[^:]+:)?\d{5,15}|(?:rxnorm|rxcui|ncbi|ncbitaxon|orpha|orphanet|ordo|hgnc):\d+)\.0$"
"""A whole number as pandas writes it from a column with gaps. ICD's `250.0` is a code of its own."""


def keys_of(texts: pa.LargeStringArray) -> Array:
    return hashing.hash_strings(normalised(texts))


def normalised(texts: pa.LargeStringArray) -> pa.LargeStringArray:
    """Each text in a form that is the same whatever its case, its accents or the spelling of its prefix."""
    keys = folded(texts)
    code_like = pc.or_(pc.match_substring(keys, ":"), pc.match_substring(keys, "_"))
    if pc.any(code_like).as_py():
        rewritten = pc.match_substring_regex(keys.filter(code_like), _REWRITTEN)
        rewritten = pc.replace_with_mask(code_like, code_like, rewritten)
        codes = keys.filter(rewritten)
        for pattern, replacement in CODE_SPELLINGS if len(codes) else ():
            codes = pc.replace_substring_regex(codes, pattern, replacement)
        keys = pc.replace_with_mask(keys, rewritten, codes)
    return keys


def greek_spellings(texts: pa.LargeStringArray) -> Iterator[tuple[Array, pa.LargeStringArray]]:
    """Rows with Greek letters, and those spelt out: `TNFα` as `tnfalpha`, `tnf-alpha`, `tnf alpha`."""
    rows = pc.indices_nonzero(pc.invert(pc.string_is_ascii(texts)))
    if not len(rows):
        return
    plain = folded(texts.take(rows))
    mixed = pc.and_not(
        pc.match_substring_regex(plain, _GREEK_IN_LATIN),
        pc.match_substring_regex(plain, _MICRO_UNIT),  # a microgram is not a mug
    )
    rows = rows.filter(mixed).to_numpy()
    for separator in ("", "-", " ") if len(rows) else ():
        spelt = plain.filter(mixed)
        spelt = pc.replace_substring_regex(spelt, f"([a-z])({GREEK_LETTER})", rf"\1{separator}\2")
        spelt = pc.replace_substring_regex(spelt, f"({GREEK_LETTER})([a-z])", rf"\1{separator}\2")
        for letter, name in GREEK_NAMES.items():
            spelt = pc.replace_substring(spelt, letter, name)
        yield rows, spelt


def other_spellings(texts: pa.LargeStringArray) -> Iterator[tuple[Array, pa.LargeStringArray]]:
    """Fallback spellings for texts that were not found, each with the rows that it applies to."""
    yield from greek_spellings(texts)
    plain = folded(texts)
    rows = pc.indices_nonzero(pc.match_substring_regex(plain, _FLOAT_CODE)).to_numpy()
    if len(rows):
        yield rows, pc.replace_substring_regex(plain.take(rows), _FLOAT_CODE, r"\1")
