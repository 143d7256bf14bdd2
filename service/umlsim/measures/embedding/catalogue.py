from typing import TYPE_CHECKING

from umlsim.measures.measure import Measure
from umlsim.resources.options import Options

if TYPE_CHECKING:
    from umlsim.measures.scorer import Scorer
    from umlsim.snapshot.taxonomy import Snapshot


def _embedding(snapshot: "Snapshot", options: Options) -> "Scorer":
    from umlsim.measures.embedding.scorer import open_scorer

    return open_scorer(snapshot, options)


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
