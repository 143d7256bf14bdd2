"""One text or one pair at a time, where an unknown concept is an error."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from umlsim.arrays.strings import as_text, as_texts
from umlsim.measures.measure import MeasureLike
from umlsim.measures.scorer import Scorer
from umlsim.scoring.engine import Engine
from umlsim.scoring.notes import report
from umlsim.scoring.senses import best_pairs, with_free_text
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.text.lexicon import with_source
from umlsim.text.senses import UNKNOWN, Senses
from umlsim_common.errors import UnknownConcept


def _unknown(engine: Engine, text: str, remark: str) -> UnknownConcept:
    from umlsim.text.search import unknown_concept  # slow to import, and needed only for suggestions

    return unknown_concept(engine.snapshot, text, remark)


def known_senses(engine: Engine, scorer: Scorer, *concepts: object) -> tuple[Scorer, list[Senses]]:
    texts = [as_text(concept) for concept in concepts]
    scorer, sides = with_free_text(scorer, *map(engine.lexicon.senses_of_one, texts))
    for text, side in zip(texts, sides, strict=True):
        if side.codes[0] == UNKNOWN:
            raise _unknown(engine, text, side.remark(0))
    return scorer, sides


def require_known(
    engine: Engine, concepts: Sequence[object], measures: Sequence[MeasureLike], source: str | None
) -> None:
    """Raise for an unknown concept, unless one of the measures can score it as free text."""
    scorer = max(map(engine.scorer, measures), key=lambda scorer: scorer.takes_text)
    known_senses(engine, scorer, *with_source(as_texts(concepts), source).to_pylist())


def concepts_of(engine: Engine, concept: object) -> ConceptArray:
    """Every concept that a text names."""
    senses = engine.lexicon.senses_of_one(text := as_text(concept))
    if senses.codes[0] == UNKNOWN:
        raise _unknown(engine, text, senses.remark(0))
    return senses.spread()[1] if senses.ambiguous else np.array(senses.codes)


def best_pair(engine: Engine, a: object, b: object, measure: MeasureLike) -> tuple[Scorer, int, int, float]:
    """The most similar senses of two texts and their score, with the scorer that knows their numbers."""
    scorer, (a_senses, b_senses) = known_senses(engine, engine.scorer(measure), a, b)
    scored = best_pairs(scorer, a_senses, b_senses)
    return scorer, int(scored.a[0]), int(scored.b[0]), float(scored.scores[0])


def similarity(engine: Engine, a: object, b: object, measure: MeasureLike) -> float | None:
    sole_concept = engine.lexicon.sole_concept
    x = sole_concept(a) if isinstance(a, str) else UNKNOWN
    y = sole_concept(b) if isinstance(b, str) else UNKNOWN
    if x >= 0 and y >= 0:
        score = engine.scorer(measure).one(x, y)
    else:
        scorer, x, y, score = best_pair(engine, a, b, measure)
        report(scorer.cautions(np.array([x, y], CONCEPT))[1].to_pylist())
    return None if isnan(score) else score
