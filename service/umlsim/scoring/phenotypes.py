"""Which of HPO's terms are not phenotypes."""

from umlsim.arrays.compiled import Array
from umlsim.scoring.engine import Engine

OTHER_BRANCHES = [
    "HP:0000005",  # mode of inheritance
    "HP:0012823",  # clinical modifier
    "HP:0031797",  # clinical course, which has onset
    "HP:0032443",  # past medical history
    "HP:0040279",  # frequency
    "HP:0032223",  # blood group
]
PHENOTYPIC_ABNORMALITY = "HP:0000118"


def not_phenotypes(engine: Engine, terms: list[str]) -> list[str]:
    """The terms that lie only in the branches beside "Phenotypic abnormality"."""
    ancestry = engine.snapshot.ancestry

    def nodes(ids: list[str]) -> Array:
        return ancestry.nodes_of(engine.lexicon.senses(ids).codes)

    def below(tops: list[str]) -> set[int]:
        return {node for top in nodes(tops) if top >= 0 for node in ancestry.below(top).tolist()}

    others = below(OTHER_BRANCHES) - below([PHENOTYPIC_ABNORMALITY])
    return [term for term, node in zip(terms, nodes(terms).tolist(), strict=True) if node in others]
