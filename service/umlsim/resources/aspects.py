"""The Gene Ontology is three ontologies in one file: its aspects."""

import numpy as np

from umlsim.arrays.compiled import Array
from umlsim.snapshot.numbering import NodeArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.lexicon import open_lexicon

GO_ASPECTS = {"MF": "GO:0003674", "CC": "GO:0005575", "BP": "GO:0008150"}
"""The roots of molecular function, cellular component and biological process. Cypher lists them too."""
NO_ASPECT = -1


def _roots_by_aspect(snapshot: Snapshot) -> NodeArray:
    """A root that another ontology puts deeper is an ordinary concept, and is -1 like a missing one."""
    ancestry = snapshot.ancestry
    nodes = ancestry.nodes_of(open_lexicon(snapshot.vocabulary).numbers(list(GO_ASPECTS.values())))
    return np.where((nodes >= 0) & (ancestry.depth[nodes] <= 2), nodes, np.int32(-1))


def aspect_roots(snapshot: Snapshot) -> NodeArray:
    """The nodes of the aspects' roots. Outside GO there are none."""
    roots = _roots_by_aspect(snapshot)
    return roots[roots >= 0]


def aspect_of_nodes(snapshot: Snapshot) -> Array:
    """Each node's aspect as a place in `GO_ASPECTS`, or `NO_ASPECT`.

    In a taxonomy with parts, a function can also lie below a process. It is still a function.
    """
    aspects = np.full(len(snapshot.ancestry), NO_ASPECT, np.int8)
    for aspect, root in reversed(list(enumerate(_roots_by_aspect(snapshot).tolist()))):
        if root >= 0:
            aspects[snapshot.ancestry.below(root)] = aspect
    return aspects
