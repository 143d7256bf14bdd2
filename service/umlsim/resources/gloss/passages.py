"""A vocabulary's texts as tokens, and which of them make up each concept's super-gloss.

A passage is one concept's definitions, or its names, or a semantic type's definition. Each is kept once,
however many super-glosses take it in.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, offsets_of
from umlsim.arrays.strings import TEXT, as_texts
from umlsim.resources.gloss.recipe import EVERY, ITEMS, GlossRecipe
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.pipeline import Pipeline
from umlsim_common.progress import progress
from umlsim_loader.config import Selection

END = -1
"""The token after each segment."""
DEFINITIONS, NAMES, MAIN_NAME, TYPE = range(4)
"""A passage's number is its kind times the count of concepts, plus its concept or type."""
LINKS = {"CHD": ("PAR", "CHD"), "RN": ("RB", "RN"), "RO": ("RO", "RO"), "SIB": ("SIB", "SIB")}
"""For each stored relation, its gloss item seen from each end: a CHD link gives the child a PAR item."""
TEXTS_AT_ONCE = 200_000
ITEM_SHIFT = 32
CONCEPT_SHIFT = 36

Segments = tuple[Array, pa.Array]
"""The passage number of each text, and the texts, sorted by passage."""


class Passages(NamedTuple):
    tokens: Numbers
    token_starts: Array
    """Where each passage is in `tokens`."""
    members: Numbers
    member_starts: Array
    """Where each concept's passages are in `members`."""
    lengths: Array
    """How many tokens each super-gloss has, the ends of segments included."""


@progress("Preparing glosses", None)
def make_passages(
    vocabulary: Vocabulary, recipe: GlossRecipe, pipeline: Pipeline
) -> tuple[Passages, pa.Array, list[str]]:
    """Returns the passages, the words that the tokens stand for, and the items that gave no word."""
    size = len(vocabulary)
    sizes = np.zeros(TYPE * size + len(vocabulary.type_definitions), np.int64)
    tokens, words = _tokenized(_segments(vocabulary, recipe), pipeline, sizes)
    # Each membership is packed as (concept, item, passage), so that one sort gives the reading order.
    keys = [np.zeros(0, np.int64)]
    items_with_text = set()
    for item, concepts, passages in _memberships(vocabulary, recipe):
        used = sizes[passages] > 0
        if used.any():
            items_with_text.add(item)
        if (passages[used] // size == MAIN_NAME).any():
            items_with_text.add("LINKNAME")
        keys.append(
            concepts[used].astype(np.int64) << CONCEPT_SHIFT
            | ITEMS.index(item) << ITEM_SHIFT
            | passages[used]
        )
    ordered = np.concatenate(keys)
    del keys
    ordered.sort()
    ordered = ordered[np.diff(ordered, prepend=-1) != 0]  # several sources may state one link
    members = ordered.astype(np.int32)
    member_starts = np.searchsorted(ordered, np.arange(size + 1) << CONCEPT_SHIFT)
    lengths = np.diff(offsets_of(sizes[members])[member_starts])
    empty_items = [item for item in recipe.items if item not in items_with_text]
    return Passages(tokens, offsets_of(sizes), members, member_starts, lengths), words, empty_items


def _tokenized(segments: Iterable[Segments], pipeline: Pipeline, sizes: Array) -> tuple[Numbers, pa.Array]:
    """All the segments' tokens, end to end. Adds each passage's length to `sizes`."""
    parts = [np.zeros(0, np.int32)]
    words = [pa.array([], TEXT)]
    known = 0
    for passages, texts in segments:
        found = pipeline.tokenize(texts)
        lengths = np.diff(found.offsets)
        np.add.at(sizes, passages, lengths + (lengths > 0))
        parts.append(np.insert(found.ids + np.int32(known), found.offsets[1:][lengths > 0], END))
        words.append(found.words)
        known += len(found.words)
    encoded = pa.concat_arrays(words).dictionary_encode()
    renumbered = np.append(encoded.indices.to_numpy(), np.int32(END))
    for part in parts:
        part[:] = renumbered[part]
    return np.concatenate(parts), encoded.dictionary


def _selected(table: pa.Table, column: str, selection: Selection) -> pa.Table:
    if selection == EVERY:
        return table
    listed = pc.is_in(table[column], pa.array(selection.values, table[column].type))
    return table.filter(pc.invert(listed) if selection.exclude else listed)


def _in_batches(passages: Array, texts: pa.Array | pa.ChunkedArray) -> Iterator[Segments]:
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        yield passages[first : first + TEXTS_AT_ONCE], as_texts(texts[first : first + TEXTS_AT_ONCE])


def _segments(vocabulary: Vocabulary, recipe: GlossRecipe) -> Iterator[Segments]:
    size = len(vocabulary)
    if set(recipe.items) - {"ST", "TERM"}:
        definitions = _selected(vocabulary.definitions, "source", recipe.sources)
        yield from _in_batches(definitions["concept"].to_numpy(), definitions["text"])
    if "TERM" in recipe.items:
        with progress("Reading names", vocabulary.concepts["id"].num_chunks) as advance:
            for terms in vocabulary.terms():
                names = _names(vocabulary, terms, recipe.sources)
                yield from _in_batches(NAMES * size + names["concept"].to_numpy(), names["text"])
                advance(1)
    if "LINKNAME" in recipe.items:
        yield from _in_batches(MAIN_NAME * size + np.arange(size), vocabulary.names)
    if "ST" in recipe.items:
        types = vocabulary.type_definitions
        yield from _in_batches(TYPE * size + np.arange(len(types)), pa.array(types.values(), TEXT))


def _names(vocabulary: Vocabulary, terms: pa.Table, sources: Selection) -> pa.Table:
    """A row per distinct concept, source and lower-cased name, in that order."""
    spare_root = pc.and_(
        pc.equal(terms["concept"], vocabulary.entry.root_number), pc.equal(terms["sources"], "")
    )
    terms = terms.filter(pc.invert(spare_root))
    each = pc.split_pattern(terms["sources"], "|")
    rows = pc.list_parent_indices(each)
    names = pa.table(
        {
            "concept": terms["concept"].take(rows),
            "source": pc.list_flatten(each),
            "text": pc.utf8_lower(terms["text"]).take(rows),
        }
    )
    others = tuple(source for source in sources.values if source != "SRC")  # whose names always count
    names = _selected(
        names, "source", Selection(others if sources.exclude else (*others, "SRC"), sources.exclude)
    )
    distinct = names.group_by(names.column_names, use_threads=False).aggregate([])
    return distinct.sort_by([(column, "ascending") for column in names.column_names])


def _memberships(vocabulary: Vocabulary, recipe: GlossRecipe) -> Iterator[tuple[str, Array, Array]]:
    """Yield (item, concepts, passages): under that item, each concept's gloss includes that passage."""
    size = len(vocabulary)
    items = recipe.items
    for item, kind in ("CUI", DEFINITIONS), ("TERM", NAMES):
        if item in items:
            yield item, np.arange(size), kind * size + np.arange(size)
    if "ST" in items:
        column = vocabulary.concepts["semantic_types"]
        types = pc.index_in(pc.list_flatten(column), pa.array(list(vocabulary.type_definitions), TEXT))
        concepts = pc.list_parent_indices(column).filter(types.is_valid())
        yield "ST", concepts.to_numpy(), TYPE * size + types.drop_null().to_numpy()
    if not (rels := [rel for rel, both in LINKS.items() if set(both) & set(items)]):
        return
    for batch in vocabulary.relations(*rels).to_batches():
        between_two = pa.table(batch.filter(pc.not_equal(batch["start"], batch["end"])))
        chosen = _selected(between_two, "source", recipe.sources)
        for rel in rels:
            links = chosen.filter(pc.equal(chosen["rel"], rel))
            links = _selected(links, "rela", recipe.relas if rel in ("CHD", "RN") else EVERY)
            start = links["start"].to_numpy()
            end = links["end"].to_numpy()
            for item, concepts, linked in zip(LINKS[rel], (start, end), (end, start), strict=True):
                if item in items:
                    yield item, concepts, DEFINITIONS * size + linked
                    if "LINKNAME" in items:
                        yield item, concepts, MAIN_NAME * size + linked
