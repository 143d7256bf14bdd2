"""What the requests share: the open taxonomies, and the threads that do the work."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from time import monotonic, sleep

from fastapi import Response

from umlsim.client.base import RECHECK_SECONDS
from umlsim.client.database import Database
from umlsim.client.taxonomy import Taxonomy
from umlsim.snapshot.freshness import is_current
from umlsim.store import inventory
from umlsim.web import limits, revisions
from umlsim.web.concepts import describe
from umlsim.web.standings import Samples, by_hierarchy
from umlsim.web.watchdog import Watchdog
from umlsim_common.cancelling import Cancelled, stopped_by
from umlsim_common.errors import ServerError, StaleData, UmlsimError
from umlsim_common.progress import QUIET

TAXONOMIES_KEPT = 64
QUICK_THREADS = 32
PATIENT_THREADS = 16
CHECK_SECONDS = 0.5
"""How often a request that is still waiting looks at Neo4j and at the clock."""
RETRIES = 4
"""How often work is begun again if its taxonomy keeps changing under it."""

Work = Callable[[Taxonomy], Response]


def _retried(work: Callable[[], Response]) -> Response:
    for _ in range(RETRIES):
        with suppress(StaleData):
            return work()
        sleep(RECHECK_SECONDS)  # by then an open taxonomy has noticed the change
    return work()


def _attempt(taxonomy: Taxonomy, work: Work, queries: bool) -> Response:
    """Raises `StaleData` if the taxonomy changed during the work, whatever else that led to."""
    changed = StaleData("The taxonomy changed while it was being read. Ask again.")
    engine = taxonomy._engine
    try:
        response = work(taxonomy)
    except (Cancelled, ServerError):
        raise
    except Exception as error:
        if is_current(engine.vocabulary.runner, engine.snapshot):
            raise
        raise changed from error
    if taxonomy._engine is not engine or (
        queries and not is_current(engine.vocabulary.runner, engine.snapshot)
    ):
        raise changed
    response.headers[revisions.HEADER] = revisions.revision_of(engine)
    return response


class Service:
    """Each kind of work has threads of its own, so that slow requests wait only for each other."""

    def __init__(self, db: Database, taxonomy: str | None) -> None:
        self.db = db
        self.samples = Samples()
        self.warming = False
        self._open = lru_cache(TAXONOMIES_KEPT)(db.taxonomy)
        self._chosen = taxonomy and self._open(taxonomy).name
        self._stored_default = lru_cache(1)(lambda _moment: inventory.default_taxonomy(db.graph))
        self._quick = ThreadPoolExecutor(QUICK_THREADS)
        self._patient = ThreadPoolExecutor(PATIENT_THREADS)
        self._bulk = ThreadPoolExecutor(limits.BULK_AT_ONCE)
        self._watchdog = Watchdog(db.graph)

    @property
    def default(self) -> str | None:
        return self._chosen or self._stored_default(monotonic() // RECHECK_SECONDS)

    def taxonomy(self, name: str | None) -> Taxonomy:
        return self._open(name) if (name := name or self.default) else self.db.taxonomy()

    async def listing(self, work: Callable[[], Response]) -> Response:
        """Work on the database as a whole."""
        return await self._run(lambda: _retried(work), self._quick)

    async def single(
        self, taxonomy: str | None, work: Work, measure: str | None = None, *, queries: bool = True
    ) -> Response:
        """Work on one concept or pair. Work that reads only the snapshot may say that it has no `queries`."""
        threads = self._quick if measure is None or by_hierarchy(measure) else self._patient
        return await self._run(lambda: self._on_one_revision(taxonomy, work, queries), threads)

    async def bulk(self, taxonomy: str | None, work: Work) -> Response:
        return await self._run(lambda: self._on_one_revision(taxonomy, work, queries=False), self._bulk)

    def _on_one_revision(self, name: str | None, work: Work, queries: bool) -> Response:
        """Do the work again if the taxonomy was replaced meanwhile, since it may have read some of each."""
        return _retried(lambda: _attempt(self.taxonomy(name), work, queries))

    async def _run(self, work: Callable[[], Response], threads: Executor) -> Response:
        """The work stops if the request is cancelled, Neo4j stops answering or the time runs out."""
        self._watchdog.check()
        stop = threading.Event()

        def stoppable() -> Response:
            QUIET.set(True)  # a result's notes go in the answer
            with stopped_by(stop):
                return work()

        job = threads.submit(stoppable)
        loop = asyncio.get_running_loop()
        done = loop.create_future()
        job.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(done.set_result, None))
        seconds_run = 0.0
        try:
            while not job.done():
                await asyncio.wait([done], timeout=CHECK_SECONDS)
                if not job.done():
                    self._watchdog.check()
                    self._watchdog.probe()
                    seconds_run += CHECK_SECONDS if job.running() else 0
                    limits.check_time(seconds_run)
            return job.result()
        finally:
            stop.set()
            job.cancel()  # takes it out of the queue, if it has not begun

    def warm_up(self) -> None:
        """In the background, do what would make the default taxonomy's first requests slow."""
        self.warming = True
        threading.Thread(target=self._warm_up, daemon=True).start()

    def _warm_up(self) -> None:
        QUIET.set(True)
        try:
            with suppress(UmlsimError):  # a request that meets the same trouble reports it
                taxonomy = self.taxonomy(None)
                engine = taxonomy._engine
                one = engine.vocabulary.ids[engine.snapshot.ancestry.concept[-1]].as_py()
                taxonomy.find("first search")
                taxonomy.explain(one, one).draw()
                self.samples.prepare(engine, hierarchy=True)
                describe(engine, engine.snapshot.ancestry.concept[-1:])
                taxonomy.nearest(one)
                self.samples.prepare(engine, hierarchy=False)
        finally:
            self.warming = False
