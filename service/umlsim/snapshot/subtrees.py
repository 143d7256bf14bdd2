"""Which concepts lie under others: by tree numbers in MeSH, as in PubMed, and by the hierarchy elsewhere.

A MeSH descriptor can have different children at each of its tree numbers. The descriptor graph merges
them, and so reaches headings that NLM does not put under the starting point.
"""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim_common.errors import StaleData

PARENT_RELATIONS = {"PAR", "CHD", "IS_A"}
"""The names by which a taxonomy selects the links that MeSH's tree numbers give."""


def follows_tree_numbers(snapshot: Snapshot) -> bool:
    """Whether tree numbers say what is under a concept. Raises if they should, and were not stored."""
    vocabulary = snapshot.vocabulary.entry
    if PARENT_RELATIONS.isdisjoint(relation.upper() for relation in snapshot.entry.relations):
        return False
    if vocabulary.needs_reload_for_tree_numbers:
        raise StaleData(
            f"The {vocabulary} was loaded without MeSH's tree numbers, which say what is under a heading. "
            f"Load it again, keeping your work: umlsim upgrade {' '.join(vocabulary.files)} "
            f"--vocabulary {vocabulary.name}"
        )
    return vocabulary.has_tree_numbers


def concepts_under(snapshot: Snapshot, tops: ConceptArray, tree_numbers: Collection[str] = ()) -> Array:
    """A mask over the vocabulary's concepts: `tops`, and everything under any of them.

    In MeSH a top stands for all its tree numbers, and `tree_numbers` adds single branches. A supplementary
    record is under its headings.
    """
    vocabulary = snapshot.vocabulary
    under = np.zeros(len(vocabulary), np.bool_)
    under[tops] = True
    if not follows_tree_numbers(snapshot):
        under[_hierarchy_under(snapshot, tops)] = True
        return under

    table = vocabulary.tree_numbers
    holders = table["concept"].to_numpy()
    if under[vocabulary.entry.root_number]:
        under[holders] = True
    else:
        branches = {*tree_numbers, *table["tree_number"].filter(under[holders]).to_pylist()}
        under[holders[_in_branches(table["tree_number"], branches)]] = True
    records, headings = vocabulary.derived(_mapped_headings)
    under[records[under[headings]]] = True
    return under


def _hierarchy_under(snapshot: Snapshot, tops: ConceptArray) -> ConceptArray:
    ancestry = snapshot.ancestry
    is_top = np.isin(ancestry.concept, tops)
    # Every node is its own ancestor, so no segment is empty.
    has_top_above = np.logical_or.reduceat(is_top[ancestry.ancestors], ancestry.starts[:-1])
    return ancestry.concept[has_top_above]


def _in_branches(tree_numbers: pa.ChunkedArray, branches: Collection[str]) -> Array:
    """Whether each tree number is one of `branches`, or starts with one."""
    wanted = pa.array(list(branches), tree_numbers.type)
    found = pc.is_in(pc.utf8_slice_codeunits(tree_numbers, 0, 1), wanted)
    for level in {branch.count(".") for branch in branches}:
        cut = pc.replace_substring_regex(tree_numbers, rf"^((?:[^.]+\.){{{level}}}[^.]+)\..*", r"\1")
        found = pc.or_(found, pc.is_in(cut, wanted))
    return np.asarray(found)


def _mapped_headings(vocabulary: Vocabulary) -> tuple[ConceptArray, ConceptArray]:
    """Parallel arrays of supplementary records and the headings that they are mapped to."""
    if not any("|RN|" in kind for kind in vocabulary.entry.relation_kinds):
        return np.empty(0, CONCEPT), np.empty(0, CONCEPT)
    links = vocabulary.relations("RN")
    return links["start"].to_numpy(), links["end"].to_numpy()
