"""The branches of HPO and GO that decide which annotations count."""

import numpy as np

from umlsim.arrays.compiled import Array
from umlsim.resources.aspects import GO_ASPECTS, NO_ASPECT, aspect_of_nodes, aspect_roots
from umlsim.snapshot.numbering import ConceptArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.lexicon import open_lexicon
from umlsim_common.errors import InputError

PHENOTYPIC_ABNORMALITY = "HP:0000118"
OTHER_HPO_BRANCHES = [
    "HP:0000005",  # mode of inheritance
    "HP:0012823",  # clinical modifier
    "HP:0031797",  # clinical course, which has onset
    "HP:0032443",  # past medical history
    "HP:0040279",  # frequency
    "HP:0032223",  # blood group
]

ASPECT_OF_LETTER = {"F": "MF", "C": "CC", "P": "BP"}
"""GAF writes an aspect as one letter."""
ALL_ASPECTS = "all"
_ASPECT_NAMES = {
    "BP": ("bp", "bpo", "p", "process", "biological process"),
    "MF": ("mf", "mfo", "f", "function", "molecular function"),
    "CC": ("cc", "cco", "c", "component", "cellular component"),
    ALL_ASPECTS: (ALL_ASPECTS,),
}


def _is_under(snapshot: Snapshot, concepts: ConceptArray, tops: list[str]) -> Array:
    """Which concepts are one of `tops`, or below one."""
    ancestry = snapshot.ancestry
    below = np.zeros(len(ancestry) + 1, np.bool_)  # the last place is for node -1
    for top in ancestry.nodes_of(open_lexicon(snapshot.vocabulary).numbers(tops)):
        if top >= 0:
            below[ancestry.below(top)] = True
    return below[ancestry.nodes_of(concepts)]


def is_not_a_phenotype(snapshot: Snapshot, concepts: ConceptArray) -> Array:
    """Which concepts lie only in the branches beside HPO's "Phenotypic abnormality"."""
    is_phenotype = _is_under(snapshot, concepts, [PHENOTYPIC_ABNORMALITY])
    return np.asarray(_is_under(snapshot, concepts, OTHER_HPO_BRANCHES) & ~is_phenotype)


def is_aspect_root(snapshot: Snapshot, concepts: ConceptArray) -> Array:
    """Which concepts are a root of GO. An annotation to one says that nothing is known."""
    return np.isin(snapshot.ancestry.nodes_of(concepts), aspect_roots(snapshot))


def aspects_of(snapshot: Snapshot, concepts: ConceptArray) -> Array:
    """`BP`, `MF` or `CC` for each concept, or the empty string."""
    nodes = snapshot.ancestry.nodes_of(concepts)
    places = np.where(nodes >= 0, aspect_of_nodes(snapshot)[nodes], NO_ASPECT)
    return np.where(places == NO_ASPECT, "", np.array(list(GO_ASPECTS))[places])


def standard_aspect(given: str) -> str:
    """`BP`, `MF`, `CC` or `ALL_ASPECTS`, from any of their usual names."""
    for aspect, names in _ASPECT_NAMES.items():
        if str(given).strip().lower().replace("_", " ") in names:
            return aspect
    raise InputError(f"{given!r} is not an aspect of GO. Choose BP, MF or CC, or `all` to pool them.")
