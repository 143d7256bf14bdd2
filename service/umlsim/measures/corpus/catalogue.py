"""The corpus measures. Their scorers are imported only when one is built."""

from functools import partial
from typing import TYPE_CHECKING

from umlsim.measures.measure import Measure
from umlsim.resources.options import Options

if TYPE_CHECKING:
    from umlsim.measures.scorer import Scorer
    from umlsim.snapshot.taxonomy import Snapshot

OPTIONS = ("corpus", "mentions")


def _cer(snapshot: "Snapshot", options: Options) -> "Scorer":
    from umlsim.measures.corpus.cer import CrossEntropyReduction

    return CrossEntropyReduction(snapshot, options)


def _association(name: str, snapshot: "Snapshot", options: Options) -> "Scorer":
    from umlsim.measures.corpus.association import Association

    return Association(snapshot, options, name)


MEASURES = [
    Measure(
        "cer",
        "corpus",
        "mean of Σ θa·ln(θb / M) and Σ θb·ln(θa / M)",
        "[ln λ, ∞)",
        "Trieschnigg et al. 2008",
        _cer,
        (*OPTIONS, "lambda"),
    ),
    *(
        Measure(name, "corpus", formula, span, source, partial(_association, name), OPTIONS)
        for name, formula, span, source in [
            ("dice", "2·nab / (na + nb)", "[0, 1]", "Dice 1945"),
            ("jaccard", "nab / (na + nb − nab)", "[0, 1]", "Jaccard 1901"),
            ("overlap", "nab / min(na, nb)", "[0, 1]", "Simpson 1943"),
            ("pmi", "log₂(N·nab / (na·nb))", "[−∞, log₂ N]", "Church and Hanks 1990"),
            ("llr", "2·Σ O·ln(O / E) over the 2×2 table", "[0, ∞)", "Dunning 1993"),
        ]
    ),
]
