"""The gloss measures. Their code is imported only when one is used."""

from umlsim.measures.hierarchy import formulas
from umlsim.measures.measure import Measure, imported

MATRIX_OPTIONS = ("gloss", "corpus", "matrix", "mincount")


def _integrated(base: Measure) -> Measure:
    own = [option for option in base.options if option != "distance"]  # a cell must be a similarity
    return Measure(
        f"vector-{base.name}",
        "integrated",
        f"o2vector, with M[w][x] = {base.name}(w, x) for each bigram above the threshold",
        "[0, 1]",
        "McInnes and Pedersen 2017",
        imported("gloss.integrated:IntegratedScorer", base),
        [*own, "threshold", *MATRIX_OPTIONS],
    )


MEASURES = [
    Measure(
        "lesk",
        "gloss",
        "Σ length² over the runs of words that the glosses share",
        "[0, ∞)",
        "Lesk 1986; Banerjee and Pedersen 2003",
        imported("gloss.lesk:open_scorer"),
        ["gloss"],
    ),
    Measure(
        "o1vector",
        "gloss",
        "cosine of the glosses' word counts",
        "[0, 1]",
        "McInnes and Pedersen 2017",
        imported("gloss.vectors:first_order"),
        ["gloss"],
    ),
    Measure(
        "o2vector",
        "gloss",
        "cosine of Σ M[w] over each gloss's words, with M[w][x] the count of the bigram w x",
        "[0, 1]",
        "Patwardhan and Pedersen 2006; Liu et al. 2012",
        imported("gloss.vectors:second_order"),
        MATRIX_OPTIONS,
        ["vector"],
    ),
    *map(_integrated, formulas.MEASURES),
]
