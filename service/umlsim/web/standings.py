"""Where a pair's score stands among those of random pairs."""

import queue
import threading
from concurrent.futures import Future, wait
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from umlsim.arrays.compiled import Scores
from umlsim.explanation.explain import pair_note
from umlsim.measures.hierarchy import formulas
from umlsim.measures.registry import all_measures, parse
from umlsim.scoring.engine import SCORERS_KEPT, Engine
from umlsim.scoring.single import best_pair
from umlsim_common.errors import ServerError, UmlsimError, UnknownConcept
from umlsim_common.progress import QUIET

RANDOM_PAIRS = 2_000
WAIT_SECONDS = 0.25
PREPARED_UNASKED_UP_TO = 200_000
"""Concepts. In a larger vocabulary, a measure outside the hierarchy takes minutes and gigabytes."""
HIERARCHY = frozenset(measure.name for measure in formulas.MEASURES)

Sample = Future[Scores | str]
"""The sorted scores of random pairs, with the closest last; or why the measure cannot be used."""


def by_hierarchy(measure: str) -> bool:
    """These measures are always quick. The first use of any other may take minutes."""
    return measure.partition(":")[0].strip().lower() in HIERARCHY


def shown_by_default(measure: str) -> bool:
    return measure == "vector-res" or not measure.startswith("vector-")


def _is_cheap(engine: Engine, measure: str) -> bool:
    return by_hierarchy(measure) or len(engine.vocabulary) <= PREPARED_UNASKED_UP_TO


class Samples:
    """Prepares and samples each measure in the background. The hierarchy's have a queue of their own."""

    def __init__(self) -> None:
        self._made: WeakKeyDictionary[Engine, dict[str, Sample]] = WeakKeyDictionary()
        self._lock = threading.Lock()
        self._queues: list[queue.SimpleQueue[tuple[Engine, str, Sample]]] = [
            queue.SimpleQueue() for _ in range(2)
        ]
        for jobs in self._queues:  # not an executor, which would keep a stopped server alive
            threading.Thread(target=_work, args=[jobs], daemon=True).start()

    def of(self, engine: Engine, measure: str) -> Sample:
        with self._lock:
            made = self._made.setdefault(engine, {})
            sample = made.get(measure)
            if not sample or (sample.done() and sample.exception()):
                if len(made) >= SCORERS_KEPT:
                    made.pop(next(iter(made))).cancel()  # or the queue could grow without bound
                sample = made[measure] = Future()
                self._queues[by_hierarchy(measure)].put((engine, measure, sample))
            return sample

    def prepare(self, engine: Engine, hierarchy: bool) -> None:
        names = (
            m.name for m in all_measures() if shown_by_default(m.name) and by_hierarchy(m.name) == hierarchy
        )
        wait([self.of(engine, name) for name in names if _is_cheap(engine, name)])

    def standings(
        self, engine: Engine, a: str, b: str, measures: list[str], cheap_only: bool = False
    ) -> list[dict[str, Any]]:
        """A measure that is not ready in a moment is `preparing`, and can be asked for again."""
        for measure in measures:
            parse(measure)
        samples = {
            measure: self.of(engine, measure)
            for measure in measures
            if not cheap_only or _is_cheap(engine, measure) or measure in self._made.get(engine, ())
        }
        wait(samples.values(), WAIT_SECONDS)
        blank = {"state": "ready", "score": None, "percentile": None, "note": ""}
        return [
            {"measure": measure} | blank | _standing(engine, a, b, measure, samples.get(measure))
            for measure in measures
        ]


def _work(jobs: queue.SimpleQueue[tuple[Engine, str, Sample]]) -> None:
    QUIET.set(True)
    while True:
        engine, measure, sample = jobs.get()
        if not sample.set_running_or_notify_cancel():
            continue
        try:
            sample.set_result(_sample(engine, measure))
        except Exception as error:  # the request that waits for it reports it
            sample.set_exception(error)


def _sample(engine: Engine, measure: str) -> Scores | str:
    try:
        scorer = engine.scorer(measure)
        domain = scorer.domain()
        pairs = np.random.default_rng(0).choice(domain, (2, RANDOM_PAIRS if len(domain) else 0))
        scores = scorer.pairs(pairs[0], pairs[1])
    except ServerError:
        raise
    except UmlsimError as error:
        return str(error)
    return np.sort(scorer.sign * scores[~np.isnan(scores)])


def _standing(engine: Engine, a: str, b: str, measure: str, sample: Sample | None) -> dict[str, Any]:
    if not sample:
        return {"state": "idle", "note": "Its first use takes minutes, so it waits to be chosen"}
    if not sample.done() or sample.cancelled():
        return {"state": "preparing"}
    if isinstance(others := sample.result(), str):
        return {"state": "unavailable", "note": others}
    if not engine.scorer(measure).takes_text and not (engine.lexicon.knows(a) and engine.lexicon.knows(b)):
        return {"note": f"{measure} scores concepts, and not free text"}
    try:
        scorer, _, _, score = best_pair(engine, a, b, measure)
    except UnknownConcept as error:
        return {"note": str(error)}
    if np.isnan(score):
        return {"note": pair_note(engine, a, b, measure, score)}
    below = int(np.searchsorted(others, scorer.sign * score))
    return {"score": score, "percentile": 100 * below / len(others) if len(others) else None}
