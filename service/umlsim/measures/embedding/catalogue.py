from typing import TYPE_CHECKING

from umlsim.measures.registry import Measure, Options

if TYPE_CHECKING:
    from umlsim.measures.scorer import Scorer
    from umlsim.snapshot.view import View


def _embedding(view: "View", options: Options) -> "Scorer":
    from umlsim.measures.embedding.building import open_scorer

    return open_scorer(view, options)


MEASURES = [
    Measure(
        "embedding",
        "embedding",
        "cosine of vectors learnt from the vocabulary and its corpus; takes any text",
        "[-1, 1]",
        "PPMI and SVD after Levy, Goldberg and Dagan 2015",
        _embedding,
        ["corpus", "vectors"],
    )
]
