"""What the requests share: the open taxonomies, and the threads that do the work."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from time import monotonic

from anyio import CapacityLimiter, to_thread
from fastapi import Response

from umlsim import stored
from umlsim.database import Database
from umlsim.taxonomy import RECHECK_SECONDS, Taxonomy
from umlsim.web.concepts import describe
from umlsim.web.standings import Samples, by_hierarchy
from umlsim_cypher.errors import UmlsimError
from umlsim_cypher.progress import QUIET

TAXONOMIES_KEPT = 64
QUICK_THREADS, PATIENT_THREADS, BULK_THREADS = 32, 16, 4

Work = Callable[[Taxonomy], Response]


class Service:
    """Each kind of work has threads of its own, so that slow requests wait only for each other."""

    def __init__(self, db: Database, taxonomy: str | None) -> None:
        self.db, self.samples, self.warming = db, Samples(), False
        self._open = lru_cache(TAXONOMIES_KEPT)(db.taxonomy)
        self._chosen = taxonomy and self._open(taxonomy).name
        self._stored_default = lru_cache(1)(lambda _moment: stored.default_taxonomy(db.graph))
        self._quick, self._patient, self._bulk = map(
            CapacityLimiter, [QUICK_THREADS, PATIENT_THREADS, BULK_THREADS]
        )

    @property
    def default(self) -> str | None:
        return self._chosen or self._stored_default(monotonic() // RECHECK_SECONDS)

    def taxonomy(self, name: str | None) -> Taxonomy:
        return self._open(name) if (name := name or self.default) else self.db.taxonomy()

    async def single(self, taxonomy: str | None, work: Work, measure: str | None = None) -> Response:
        """Work on one concept or pair."""
        threads = self._quick if measure is None or by_hierarchy(measure) else self._patient
        return await to_thread.run_sync(lambda: work(self.taxonomy(taxonomy)), limiter=threads)

    async def bulk(self, taxonomy: str | None, work: Work) -> Response:
        return await to_thread.run_sync(lambda: work(self.taxonomy(taxonomy)), limiter=self._bulk)

    def warm_up(self) -> None:
        """In the background, do what would make the default taxonomy's first requests slow."""
        self.warming = True
        threading.Thread(target=self._warm_up, daemon=True).start()

    def _warm_up(self) -> None:
        QUIET.set(True)
        try:
            with suppress(UmlsimError):  # a request that meets the same trouble reports it
                taxonomy = self.taxonomy(None)
                view = taxonomy.view
                one = view.vocabulary.ids[view.ancestry.concept[-1]].as_py()
                taxonomy.find("first search")
                taxonomy.explain(one, one).draw()
                self.samples.prepare(view, hierarchy=True)
                describe(view, view.ancestry.concept[-1:])
                taxonomy.nearest(one)
                self.samples.prepare(view, hierarchy=False)
        finally:
            self.warming = False
