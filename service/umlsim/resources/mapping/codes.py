"""Pairs of concepts that have an id or a code in common."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array
from umlsim.arrays.strings import TEXT, as_numpy
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.keys import keys_of
from umlsim.text.lexicon import open_lexicon

MAX_PAIRS_PER_SHARED_CODE = 4
"""A third vocabulary's code that joins more pairs than this is a category, as ICD's often are."""
_GLOBAL_ID = r":|^C\d{7}$"
"""A bare number, such as a SNOMED CT id, could be any vocabulary's. Its code has the prefix."""


def pairs_by_code(subjects: Vocabulary, objects: Vocabulary) -> pd.DataFrame:
    """`subject`, `object`, a `code` that both have, and whether it `is_direct`: the own code of either."""
    smaller, larger = sorted([subjects, objects], key=len)
    few = _codes(smaller, None)
    many = _codes(larger, pa.array(few["key"].to_numpy()))
    left, right = (few, many) if smaller is subjects else (many, few)
    left = left[left["key"].isin(right["key"])]
    pair_counts = left["key"].value_counts() * right["key"].value_counts()
    own_keys = pd.concat([left["key"][left["is_own"]], right["key"][right["is_own"]]])
    usable = left["key"].isin(own_keys) | (left["key"].map(pair_counts) <= MAX_PAIRS_PER_SHARED_CODE)
    pairs = left[usable].merge(right, on="key", suffixes=("", "_of_object"))
    pairs = pairs.rename(columns={"concept": "subject", "concept_of_object": "object"})
    is_cited = ~(pairs["is_own"] & pairs["is_own_of_object"])
    pairs = pairs[is_cited | ~(pairs["is_retired"] | pairs["is_retired_of_object"])].copy()
    pairs["is_direct"] = pairs["is_own"] | pairs["is_own_of_object"]
    pairs = pairs.sort_values(["is_direct", "code"], ascending=[False, True])
    return pairs.drop_duplicates(["subject", "object"])[["subject", "object", "code", "is_direct"]]


def _codes(vocabulary: Vocabulary, wanted: pa.Array | None) -> pd.DataFrame:
    """Each concept's id and codes, with their keys. Codes cited as broader or narrower are left out."""
    parts = []
    first = 0
    for batch in vocabulary.concepts.to_batches():
        concepts = np.arange(first, first + len(batch))
        first += len(batch)
        codes, owners = _flattened(batch["codes"], concepts)
        minor_codes, minor_owners = _flattened(batch["minor_codes"], concepts)
        is_minor = np.isin(
            keys_of(codes) + owners.astype(np.uint64), keys_of(minor_codes) + minor_owners.astype(np.uint64)
        )
        is_main = ~(is_minor & vocabulary.entry.graded_codes)
        is_global = as_numpy(pc.match_substring_regex(batch["id"], _GLOBAL_ID))
        is_global &= concepts != vocabulary.entry.root_number
        for texts, of, is_own in (
            (batch["id"].filter(is_global), concepts[is_global], True),
            (codes.filter(is_main), owners[is_main], not vocabulary.entry.codes_are_xrefs),
        ):
            part = pa.table({"concept": of, "code": texts.cast(TEXT), "key": keys_of(texts)})
            part = part.append_column("is_own", pa.repeat(is_own, len(part)))
            parts.append(part if wanted is None else part.filter(pc.is_in(part["key"], wanted)))
    current: pd.DataFrame = pa.concat_tables(parts).to_pandas()
    return pd.concat([current.assign(is_retired=False), _retired_ids(vocabulary)], ignore_index=True)


def _retired_ids(vocabulary: Vocabulary) -> pd.DataFrame:
    """An older cross-reference may cite a concept by an id that was merged into it."""
    retired = vocabulary.retired
    retired = retired.filter(pc.and_(retired["exact"], pc.match_substring_regex(retired["id"], _GLOBAL_ID)))
    ids = retired["id"].combine_chunks()
    concepts = open_lexicon(vocabulary).numbers(retired["successor"].combine_chunks())
    columns = {"concept": concepts.astype(np.int64), "code": ids.to_pandas(), "key": keys_of(ids)}
    return pd.DataFrame(columns).assign(is_own=True, is_retired=True)


def _flattened(lists: pa.ListArray, concepts: Array) -> tuple[pa.Array, Array]:
    return lists.flatten(), concepts[pc.list_parent_indices(lists).to_numpy()]
