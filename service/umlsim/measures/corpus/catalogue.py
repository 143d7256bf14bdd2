"""The corpus measures. Their scorers are imported only when one is built."""

from umlsim.measures.measure import Measure, imported

OPTIONS = ("corpus", "mentions")

MEASURES = [
    Measure(
        "cer",
        "corpus",
        "mean of Σ θa·ln(θb / M) and Σ θb·ln(θa / M)",
        "[ln λ, ∞)",
        "Trieschnigg et al. 2008",
        imported("corpus.cer:CrossEntropyReduction"),
        (*OPTIONS, "lambda"),
    ),
    *(
        Measure(
            name, "corpus", formula, span, source, imported("corpus.association:Association", name), OPTIONS
        )
        for name, formula, span, source in [
            ("dice", "2·nab / (na + nb)", "[0, 1]", "Dice 1945"),
            ("jaccard", "nab / (na + nb − nab)", "[0, 1]", "Jaccard 1901"),
            ("overlap", "nab / min(na, nb)", "[0, 1]", "Simpson 1943"),
            ("pmi", "log₂(N·nab / (na·nb))", "[−∞, log₂ N]", "Church and Hanks 1990"),
            ("llr", "2·Σ O·ln(O / E) over the 2×2 table", "[0, ∞)", "Dunning 1993"),
        ]
    ),
]
