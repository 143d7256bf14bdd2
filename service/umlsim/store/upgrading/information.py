"""The rule for an IC: it is worked out again on the new hierarchy, from the same counts."""

import dataclasses

import numpy as np

from umlsim.arrays.compiled import Scores
from umlsim.io.counts import Counts
from umlsim.resources.corpus.store import open_corpus
from umlsim.resources.information import from_counts, open_ic
from umlsim.resources.kept_counts import read_kept_counts
from umlsim.snapshot.ancestry import Ancestry
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.store import ic
from umlsim.store.upgrading.context import Source, Step, Target
from umlsim_cypher.entry import IcEntry

ROUNDING = 1e-12
"""A share of all counts that is smaller than this is an error of rounding."""


def plan_ic(source: Source, entry: IcEntry) -> Step:
    if entry.built_in:
        return Step("rebuilt", lambda _: None)  # with its taxonomy
    if not entry.is_the_users:
        return Step("remade", lambda target: _write_from_corpus(target, entry), note="from its corpus")
    counts = read_kept_counts(entry)
    note = "from the same counts"
    if counts is None:
        counts = _recovered_counts(source.snapshot(entry.taxonomy), entry)
        if counts.kind == "probabilities":
            note = (
                f"from its values, as the rows of {entry.source} were not kept. New concepts have no IC "
                f"until you run: umlsim ic add {entry.name} FILE --replace"
            )
    rewritten = dataclasses.replace(counts, concepts=source.carried_texts(entry, "rows", counts.concepts))
    smooth = bool(entry.smooth) and counts.kind != "probabilities"

    def write(target: Target) -> None:
        snapshot = target.engine(entry.taxonomy).snapshot
        ic.write_counted(target.change, snapshot, target.renewed(entry), rewritten, smooth)

    return Step("remade", write, note=note)


def _write_from_corpus(target: Target, entry: IcEntry) -> None:
    snapshot = target.engine(entry.taxonomy).snapshot
    documents = open_corpus(snapshot, entry.name).concept_documents(mentions=True)
    values = from_counts(snapshot.ancestry, documents[snapshot.ancestry.concept], bool(entry.smooth))
    ic.write_ic(target.change, snapshot, [(target.renewed(entry), values)])


def _recovered_counts(snapshot: Snapshot, entry: IcEntry) -> Counts:
    """The counts behind an IC whose rows were not kept, as umlsim 0.1 did not. Failing that, its values.

    Counts add up the hierarchy, and so can be taken apart again. Numbers of distinct diseases do not.
    """
    ancestry = snapshot.ancestry
    ids = snapshot.vocabulary.ids_of(ancestry.concept)
    shares = np.nan_to_num(10 ** -open_ic(snapshot, entry))
    own = _own_shares(ancestry, shares)
    if own.min() < -ROUNDING or (entry.smooth and own.min() < ROUNDING):
        return Counts("probabilities", ids.filter(shares > 0), shares[shares > 0])
    counted = own > ROUNDING
    if entry.smooth:  # it added one to every count, and the rarest concept is taken to have had none
        counted = own > own.min() + ROUNDING
        own = own / own.min() - 1
    return Counts("counts", ids.filter(counted), own[counted])


def _own_shares(ancestry: Ancestry, shares: Scores) -> Scores:
    """Undo `Ancestry.sum_below`, a level at a time from the deepest."""
    own = np.zeros(len(ancestry))
    for depth in range(int(ancestry.depth.max()), 0, -1):
        level = ancestry.depth == depth
        own[level] = (shares - ancestry.sum_below(own))[level]
    return own
