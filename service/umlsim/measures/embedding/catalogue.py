"""The `embedding` measure."""

from umlsim.measures.measure import Measure, imported

MEASURES = [
    Measure(
        "embedding",
        "embedding",
        "cosine of vectors learnt from the vocabulary and its corpus; takes any text",
        "[-1, 1]",
        "PPMI and SVD after Levy, Goldberg and Dagan 2015",
        imported("embedding.scorer:open_scorer"),
        ["corpus", "vectors"],
    )
]
