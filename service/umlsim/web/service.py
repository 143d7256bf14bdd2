"""What the requests share: the open taxonomies, and the threads that do the work."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from time import monotonic, sleep

from fastapi import Response

from umlsim.client.base import RECHECK_SECONDS
from umlsim.client.database import Database
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.standings import Samples
from umlsim.web.watchdog import Watchdog
from umlsim_common.cancelling import stopped_by
from umlsim_common.errors import StaleData, UmlsimError
from umlsim_common.progress import QUIET

REVISION_HEADER = "Umlsim-Revision"
TAXONOMIES_KEPT = 64
QUICK_THREADS = 32
SLOW_THREADS = 16
CHECK_SECONDS = 0.5
"""How often a waiting request checks Neo4j's health and its own time limit."""
RETRIES = 4
"""How often work is retried if its taxonomy changes meanwhile."""

Work = Callable[[Taxonomy], Response]


def _retried(work: Callable[[], Response]) -> Response:
    for _ in range(RETRIES):
        with suppress(StaleData):
            return work()
        sleep(RECHECK_SECONDS)  # a replace has several steps
    return work()


class Service:
    """Each kind of work has its own thread pool, so that slow requests cannot block quick ones."""

    def __init__(self, db: Database, taxonomy: str | None) -> None:
        self.db = db
        self.samples = Samples()
        self.warming = False
        self._open = lru_cache(TAXONOMIES_KEPT)(db.taxonomy)
        self._chosen = taxonomy and self._open(taxonomy).name
        self._stored_default = lru_cache(1)(lambda _moment: db.default_taxonomy())
        self._quick = ThreadPoolExecutor(QUICK_THREADS)
        self._slow = ThreadPoolExecutor(SLOW_THREADS)
        self._bulk = ThreadPoolExecutor(limits.BULK_AT_ONCE)
        self._watchdog = Watchdog(db)

    @property
    def default(self) -> str | None:
        return self._chosen or self._stored_default(monotonic() // RECHECK_SECONDS)

    def taxonomy(self, name: str | None) -> Taxonomy:
        return self._open(name) if (name := name or self.default) else self.db.taxonomy()

    async def listing(self, work: Callable[[], Response], *, bulk: bool = False) -> Response:
        """Work on the database as a whole."""
        return await self._run(work, self._bulk if bulk else self._quick)

    async def single(
        self, taxonomy: str | None, work: Work, *, slow: bool = False, queries: bool = True
    ) -> Response:
        """Work on one concept or pair. It is `slow` if its measure may first have to be prepared."""
        threads = self._slow if slow else self._quick
        return await self._run(partial(self._on_one_revision, taxonomy, work, queries), threads)

    async def bulk(self, taxonomy: str | None, work: Work, *, queries: bool = False) -> Response:
        return await self._run(partial(self._on_one_revision, taxonomy, work, queries), self._bulk)

    def _on_one_revision(self, name: str | None, work: Work, queries: bool) -> Response:
        """Raises `StaleData` if the taxonomy was replaced meanwhile, since the work may have read both."""
        taxonomy = self.taxonomy(name)
        with taxonomy.one_revision(queries=queries) as revision:
            response = work(taxonomy)
        response.headers[REVISION_HEADER] = revision
        return response

    async def _run(self, work: Callable[[], Response], threads: Executor) -> Response:
        """The work stops if the request is cancelled, Neo4j stops answering or the time runs out."""
        self._watchdog.check()
        stop = threading.Event()

        def stoppable() -> Response:
            QUIET.set(True)  # a result's notes go in the answer
            with stopped_by(stop):
                return _retried(work)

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
                (one,) = taxonomy.sample(seed=0)
                taxonomy.find("first search")
                taxonomy.explain(one, one).draw()
                self.samples.prepare(taxonomy, hierarchy=True)
                taxonomy.describe(one)
                taxonomy.nearest(one)
                self.samples.prepare(taxonomy, hierarchy=False)
        finally:
            self.warming = False
