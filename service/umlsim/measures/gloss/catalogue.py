"""The gloss measures. Their code is imported only when one is used."""

from typing import TYPE_CHECKING

from umlsim.measures.hierarchy import formulas
from umlsim.measures.measure import Measure
from umlsim.measures.scorer import Scorer
from umlsim.resources.options import Options

if TYPE_CHECKING:
    from umlsim.snapshot.taxonomy import Snapshot

MATRIX_OPTIONS = ("gloss", "corpus", "matrix", "mincount")


def _lesk(snapshot: "Snapshot", options: Options) -> Scorer:
    from umlsim.measures.gloss.lesk import LeskScorer
    from umlsim.resources.gloss.glosses import open_glosses

    return LeskScorer(open_glosses(snapshot, options))


def _first_order(snapshot: "Snapshot", options: Options) -> Scorer:
    from umlsim.measures.gloss.vectors import VectorScorer, identity_rows
    from umlsim.resources.gloss.glosses import open_glosses

    glosses = open_glosses(snapshot, options)
    return VectorScorer(glosses, identity_rows(len(glosses.words)), glosses.words)


def _second_order(snapshot: "Snapshot", options: Options) -> Scorer:
    from umlsim.measures.gloss.second_order import second_order

    return second_order(snapshot, options)


def _integrated(base: Measure) -> Measure:
    own = [option for option in base.options if option != "distance"]  # a cell must be a similarity

    def build(snapshot: "Snapshot", options: Options) -> Scorer:
        from umlsim.measures.gloss.integrated import IntegratedScorer

        given = (f"{option}={options[option]}" for option in own if option in options)
        return IntegratedScorer(snapshot, ":".join([base.name, *given]), options)

    return Measure(
        f"vector-{base.name}",
        "integrated",
        f"o2vector, with M[w][x] = {base.name}(w, x) for each bigram above the threshold",
        "[0, 1]",
        "McInnes and Pedersen 2017",
        build,
        [*own, "threshold", *MATRIX_OPTIONS],
    )


MEASURES = [
    Measure(
        "lesk",
        "gloss",
        "Σ length² over the runs of words that the glosses share",
        "[0, ∞)",
        "Lesk 1986; Banerjee and Pedersen 2003",
        _lesk,
        ["gloss"],
    ),
    Measure(
        "o1vector",
        "gloss",
        "cosine of the glosses' word counts",
        "[0, 1]",
        "McInnes and Pedersen 2017",
        _first_order,
        ["gloss"],
    ),
    Measure(
        "o2vector",
        "gloss",
        "cosine of Σ M[w] over each gloss's words, with M[w][x] the count of the bigram w x",
        "[0, 1]",
        "Patwardhan and Pedersen 2006; Liu et al. 2012",
        _second_order,
        MATRIX_OPTIONS,
        ["vector"],
    ),
    *map(_integrated, formulas.MEASURES),
]
