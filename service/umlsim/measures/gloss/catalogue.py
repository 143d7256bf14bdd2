"""The gloss measures. Their code is imported only when one is used."""

from typing import TYPE_CHECKING

from umlsim.measures.hierarchy import formulas
from umlsim.measures.registry import Measure, Options
from umlsim.measures.scorer import Scorer

if TYPE_CHECKING:
    from umlsim.snapshot.view import View

MATRIX_OPTIONS = ("gloss", "corpus", "matrix", "mincount")


def _lesk(view: "View", options: Options) -> Scorer:
    from umlsim.measures.gloss.glosses import open_glosses
    from umlsim.measures.gloss.lesk import LeskScorer

    return LeskScorer(open_glosses(view, options))


def _first_order(view: "View", options: Options) -> Scorer:
    from umlsim.measures.gloss.glosses import open_glosses
    from umlsim.measures.gloss.vectors import VectorScorer, identity_rows

    glosses = open_glosses(view, options)
    return VectorScorer(glosses, identity_rows(len(glosses.words)), glosses.words)


def _second_order(view: "View", options: Options) -> Scorer:
    from umlsim.measures.gloss.matrices import second_order

    return second_order(view, options)


def _integrated(base: Measure) -> Measure:
    own = [option for option in base.options if option != "distance"]  # a cell must be a similarity

    def build(view: "View", options: Options) -> Scorer:
        from umlsim.measures.gloss.integrated import IntegratedScorer

        given = (f"{option}={options[option]}" for option in own if option in options)
        return IntegratedScorer(view, ":".join([base.name, *given]), options)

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
