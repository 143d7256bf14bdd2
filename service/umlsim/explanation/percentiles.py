"""The percentile of a pair's score among the scores of random pairs."""

from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.arrays.compiled import Scores
from umlsim.arrays.frames import frame_of
from umlsim.arrays.strings import TEXT
from umlsim.explanation.explain import pair_note
from umlsim.measures.measure import MeasureLike, measure_name
from umlsim.measures.scorer import Scorer
from umlsim.scoring.engine import Engine
from umlsim.scoring.single import best_pair
from umlsim_common.errors import UnknownConcept

RANDOM_PAIRS = 2_000

_SAMPLES: WeakKeyDictionary[Scorer, Scores] = WeakKeyDictionary()


def random_scores(scorer: Scorer) -> Scores:
    """The defined scores of a seeded sample of pairs, with the closest last. They are computed once."""
    if (sample := _SAMPLES.get(scorer)) is None:
        domain = scorer.domain()
        a, b = np.random.default_rng(0).choice(domain, (2, RANDOM_PAIRS if len(domain) else 0))
        scores = scorer.pairs(a, b)
        sample = _SAMPLES[scorer] = scorer.sign * np.sort(scorer.sign * scores[~np.isnan(scores)])
        sample.flags.writeable = False
    return sample


class PercentileRow(NamedTuple):
    note: str
    score: float = np.nan
    percentile: float = np.nan
    """The percentage of random pairs that are less close."""
    tied: float = np.nan
    """The percentage that have the same score."""


def _percentile_row(engine: Engine, a: str, b: str, measure: MeasureLike) -> PercentileRow:
    scorer = engine.scorer(measure)
    if not scorer.takes_text and not (engine.lexicon.knows(a) and engine.lexicon.knows(b)):
        return PercentileRow(f"{measure_name(measure)} scores concepts, and not free text")
    try:
        *_, score = best_pair(engine, a, b, measure)
    except UnknownConcept as error:
        return PercentileRow(str(error))
    if np.isnan(score):
        return PercentileRow(pair_note(engine, a, b, measure, score))
    sample = random_scores(scorer)
    if not len(sample):
        return PercentileRow("no random pair has a score", score)
    less_close = np.count_nonzero(scorer.sign * sample < scorer.sign * score)
    tied = np.count_nonzero(sample == score)
    return PercentileRow("", score, float(100 * less_close / len(sample)), float(100 * tied / len(sample)))


def percentiles(engine: Engine, a: str, b: str, measures: Mapping[str, MeasureLike]) -> pd.DataFrame:
    """A row for each measure, which is given under the name of its row."""
    rows = [_percentile_row(engine, a, b, measure) for measure in measures.values()]
    columns = {
        "measure": pa.array(list(measures), TEXT),
        "score": np.array([row.score for row in rows]),
        "percentile": np.array([row.percentile for row in rows]),
        "tied": np.array([row.tied for row in rows]),
        "note": pa.array([row.note for row in rows], TEXT),
    }
    return frame_of(columns, engine.provenance(measures.values()) | {"random_pairs": RANDOM_PAIRS})
