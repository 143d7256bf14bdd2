"""Prepares measures in the background, so that a request for a pair's standings never waits long."""

import threading
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any

from umlsim.client.measures import HIERARCHY_MEASURES, PREPARED_UNASKED_UP_TO, list_measures, parse_measure
from umlsim.client.taxonomy import Taxonomy
from umlsim_common.errors import ServerError, UmlsimError
from umlsim_common.progress import QUIET

WAIT_SECONDS = 0.25
PREPARATIONS_KEPT = 256

Preparation = Future[str | None]
"""Its result is why the measure cannot be used, or None if it is ready."""
Jobs = SimpleQueue[tuple[Taxonomy, str, Preparation]]


def by_hierarchy(measure: str) -> bool:
    """These measures are always quick. The first use of any other may take minutes."""
    return measure.partition(":")[0].strip().lower() in HIERARCHY_MEASURES


def shown_by_default(measure: str) -> bool:
    return measure == "vector-res" or not measure.startswith("vector-")


def _is_cheap(taxonomy: Taxonomy, measure: str) -> bool:
    return by_hierarchy(measure) or taxonomy.vocabulary_size <= PREPARED_UNASKED_UP_TO


class Samples:
    """Scores each measure's random pairs. The hierarchy's measures have a queue of their own."""

    def __init__(self) -> None:
        self._preparations: dict[tuple[str, str], Preparation] = {}
        """By revision and measure, oldest first."""
        self._lock = threading.Lock()
        self._quick_jobs = Jobs()
        self._slow_jobs = Jobs()
        for jobs in self._quick_jobs, self._slow_jobs:
            # Not an executor, which would keep a stopped server alive.
            threading.Thread(target=_work, args=[jobs], daemon=True).start()

    def _start(self, taxonomy: Taxonomy, measure: str) -> Preparation:
        """Queue the measure, unless it is queued or ready."""
        key = taxonomy.revision, measure
        with self._lock:
            preparation = self._preparations.get(key)
            if preparation and not (preparation.done() and preparation.exception()):
                return preparation
            if len(self._preparations) >= PREPARATIONS_KEPT:
                oldest = next(iter(self._preparations))
                self._preparations.pop(oldest).cancel()  # or a queue could grow without bound
            preparation = self._preparations[key] = Preparation()
            jobs = self._quick_jobs if by_hierarchy(measure) else self._slow_jobs
            jobs.put((taxonomy, measure, preparation))
            return preparation

    def prepare(self, taxonomy: Taxonomy, hierarchy: bool) -> None:
        """Prepare the cheap measures that the explorer shows: those of the hierarchy, or the others."""
        shown = filter(shown_by_default, list_measures()["measure"])
        wanted = [name for name in shown if by_hierarchy(name) == hierarchy and _is_cheap(taxonomy, name)]
        wait([self._start(taxonomy, name) for name in wanted])

    def standings(
        self, taxonomy: Taxonomy, a: str, b: str, measures: list[str], cheap_only: bool = False
    ) -> dict[str, Any]:
        """A measure that is not ready in a moment is `preparing`, and can be asked for again."""
        for measure in measures:
            parse_measure(measure)
        revision = taxonomy.revision
        preparations = {
            measure: self._start(taxonomy, measure)
            for measure in measures
            if not cheap_only or _is_cheap(taxonomy, measure) or (revision, measure) in self._preparations
        }
        wait(preparations.values(), WAIT_SECONDS)
        states = {measure: _state(preparations.get(measure)) for measure in measures}
        ready = [measure for measure, state in states.items() if state["state"] == "ready"]
        frame = taxonomy.percentiles(a, b, ready)
        scored = dict(zip(ready, frame.to_dict("records"), strict=True))
        blank = {"score": None, "percentile": None, "tied": None, "note": ""}
        rows = [{"measure": one, **blank, **states[one], **scored.get(one, {})} for one in measures]
        return {"rows": rows, **frame.attrs}  # type: ignore[dict-item]


def _state(preparation: Preparation | None) -> dict[str, str]:
    if not preparation:
        return {"state": "idle", "note": "Its first use takes minutes, so it waits to be chosen"}
    if not preparation.done() or preparation.cancelled():
        return {"state": "preparing"}
    if reason := preparation.result():
        return {"state": "unavailable", "note": reason}
    return {"state": "ready"}


def _work(jobs: Jobs) -> None:
    QUIET.set(True)
    while True:
        taxonomy, measure, preparation = jobs.get()
        if not preparation.set_running_or_notify_cancel():
            continue
        try:
            preparation.set_result(_prepare(taxonomy, measure))
        except Exception as error:  # the request that waits for it reports it
            preparation.set_exception(error)


def _prepare(taxonomy: Taxonomy, measure: str) -> str | None:
    try:
        taxonomy.random_scores(measure)
    except ServerError:
        raise
    except UmlsimError as error:
        return str(error)
    return None
