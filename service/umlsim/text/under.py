"""The argument `under`: one concept or several, which stand for everything below them."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array
from umlsim.arrays.strings import as_text, as_texts
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.snapshot.subtrees import concepts_under, follows_tree_numbers
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.lexicon import open_lexicon
from umlsim.text.senses import UNKNOWN
from umlsim_common.errors import InputError

SENSES_OFFERED = 10
_TREE_NUMBER = re.compile(r"(?:.*[:/])?([A-Z]\d\d(?:\.\d+)*)")


def one_or_several(concepts: object) -> list[str]:
    """The texts of one concept, or of a list of them."""
    if isinstance(concepts, Iterable) and not isinstance(concepts, str):
        return list(as_texts(concepts).to_pylist())
    return [as_text(concepts)]


def typed_tree_number(vocabulary: Vocabulary, text: str, concept: int) -> str | None:
    """The concept's tree number, if that is how the text names it. It then stands for that branch alone."""
    typed = _TREE_NUMBER.fullmatch(text.strip().upper())
    if typed and tree_number_holders(vocabulary).get(typed[1]) == concept:
        return typed[1]
    return None


def tree_number_holders(vocabulary: Vocabulary) -> dict[str, int]:
    """The concept that has each tree number."""
    return vocabulary.derived(_holders)


def _holders(vocabulary: Vocabulary) -> dict[str, int]:
    table = vocabulary.tree_numbers
    return dict(zip(table["tree_number"].to_pylist(), table["concept"].to_pylist(), strict=True))


def named_branches(vocabulary: Vocabulary, text: str) -> list[int]:
    """The concepts that a text names where the top of a MeSH branch is wanted. Empty for an ordinary text.

    There a tree number, or a category's letter or name, comes before any term that is spelt the same:
    "Diseases" is also an entry term of the heading Disease. A heading's own name is as likely as the
    category's, so "Anatomy" gives both.
    """
    typed = text.strip().upper()
    if (holder := tree_number_holders(vocabulary).get(typed)) is not None:
        return [holder]
    return vocabulary.derived(_categories_by_name).get(typed, [])


def _categories_by_name(vocabulary: Vocabulary) -> dict[str, list[int]]:
    by_name: dict[str, list[int]] = {}
    for tree_number, category in tree_number_holders(vocabulary).items():
        if len(tree_number) == 1:
            name = vocabulary.names[category].as_py().removesuffix(" (category)")
            namesakes = np.flatnonzero(pc.equal(vocabulary.names, name))
            by_name[name.upper()] = [category, *namesakes.tolist()]
    return by_name


def several_concepts(vocabulary: Vocabulary, text: str, concepts: ConceptArray) -> str:
    """The message that asks the user to choose one of them."""
    offered = vocabulary.ids_of(np.sort(concepts)[:SENSES_OFFERED]).to_pylist()
    return f"{text!r} names several concepts. Choose one: {', '.join(offered)}"


def under_mask(snapshot: Snapshot, under: object) -> Array:
    """A mask over the vocabulary's concepts: those that `under` names, and all below them."""
    from umlsim.text.search import unknown_concept  # a search can itself take `under`

    texts = one_or_several(under)
    if not texts:
        raise InputError("`under` is empty. Give at least one concept, or leave it out.")
    by_tree_numbers = follows_tree_numbers(snapshot)
    lexicon = open_lexicon(snapshot.vocabulary)
    tops: list[int] = []
    branches = []
    for text in texts:
        concepts = np.array(named_branches(snapshot.vocabulary, text), CONCEPT)
        if len(concepts) > 1:
            raise InputError(f"{several_concepts(snapshot.vocabulary, text, concepts)}.")
        if not len(concepts):
            senses = lexicon.senses_of_one(text)
            if senses.codes[0] == UNKNOWN:
                raise unknown_concept(snapshot, text, senses.remark(0))
            concepts = senses.spread()[1]
        concepts = concepts[snapshot.ancestry.nodes_of(concepts) >= 0]
        if not len(concepts):
            raise InputError(f"{text!r} is outside the {snapshot.entry}, so nothing is under it.")
        if by_tree_numbers and (branch := typed_tree_number(snapshot.vocabulary, text, int(concepts[0]))):
            branches.append(branch)
        else:
            tops += concepts.tolist()
    return concepts_under(snapshot, np.array(tops, CONCEPT), branches)
