"""The branches of HPO and GO that decide which annotations count."""

import numpy as np

from umlsim.arrays.compiled import Array, Numbers
from umlsim.resources.aspects import GO_ASPECTS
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


def is_under(snapshot: Snapshot, concepts: Numbers, tops: list[str]) -> Array:
    """Which concepts are one of `tops`, or below one."""
    ancestry = snapshot.ancestry
    below = np.zeros(len(ancestry) + 1, np.bool_)  # the last place is for node -1
    for top in ancestry.nodes_of(open_lexicon(snapshot.vocabulary).numbers(tops)):
        if top >= 0:
            below[ancestry.below(top)] = True
    return below[ancestry.nodes_of(concepts)]


def is_not_a_phenotype(snapshot: Snapshot, concepts: Numbers) -> Array:
    """Which concepts lie only in the branches beside HPO's "Phenotypic abnormality"."""
    is_phenotype = is_under(snapshot, concepts, [PHENOTYPIC_ABNORMALITY])
    return np.asarray(is_under(snapshot, concepts, OTHER_HPO_BRANCHES) & ~is_phenotype)


def is_aspect_root(snapshot: Snapshot, concepts: Numbers) -> Array:
    """Which concepts are a root of GO. An annotation to one says that nothing is known."""
    roots = open_lexicon(snapshot.vocabulary).numbers(list(GO_ASPECTS.values()))
    return np.isin(concepts, roots[roots >= 0])


def aspects_of(snapshot: Snapshot, concepts: Numbers) -> Array:
    """`BP`, `MF` or `CC` for each concept, or the empty string."""
    aspects = np.full(len(concepts), "", "U2")
    for aspect, root in GO_ASPECTS.items():
        aspects[is_under(snapshot, concepts, [root])] = aspect
    return aspects


def standard_aspect(given: str) -> str:
    """`BP`, `MF`, `CC` or `ALL_ASPECTS`, from any of their usual names."""
    for aspect, names in _ASPECT_NAMES.items():
        if str(given).strip().lower().replace("_", " ") in names:
            return aspect
    raise InputError(f"{given!r} is not an aspect of GO. Choose BP, MF or CC, or `all` to pool them.")
