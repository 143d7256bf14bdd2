"""Running tasks on Dask: in local processes, or on a cluster given by its scheduler's address."""

import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from importlib.metadata import version
from operator import call
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, Protocol, Self

from umlsim.resources.corpus.worker import LOOPBACK, SETTINGS, join
from umlsim_common import memory
from umlsim_common.errors import InputError, UmlsimError
from umlsim_common.progress import note, progress

WORKER_MEMORY = 3 << 29
CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 600


class Task(Protocol):
    """Work whose only result is files. It may be run twice."""

    @property
    def receipt(self) -> Path:
        """Exists once the work is done."""

    def __call__(self) -> None: ...


class Cluster(ExitStack):
    """With no scheduler and no local workers, tasks run in this process."""

    def __init__(self, scheduler: str | None, local: bool) -> None:
        super().__init__()
        self._scheduler, self._local = scheduler, local
        self._client: Any = None
        self._workers: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        try:
            if self._scheduler:
                self._connect(self._scheduler)
            elif self._local:
                self._start()
        except BaseException:
            self.close()
            raise
        return self

    def _connect(self, address: str) -> None:
        distributed = _distributed()
        try:
            self._client = self.enter_context(
                distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            )
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address!r}. An address looks like tcp://host:8786."
            ) from error
        try:
            theirs = {self._client.run_on_scheduler(version, "umlsim")}
            theirs.update(self._client.run(version, "umlsim").values())
        except ImportError:
            theirs = set()
        if theirs != {own := version("umlsim")}:
            raise InputError(f"Install umlsim {own} on the scheduler and every worker of {address!r}.")

    def _start(self) -> None:
        """One worker is a thread of this process, so that work begins while the others start.

        Those are plain subprocesses, since Dask's own would run the user's script again.
        Whoever reaches a scheduler can run code through it, so only holders of a throwaway key may.
        """
        import dask
        from dask.system import CPU_COUNT

        folder = self.enter_context(tempfile.TemporaryDirectory(prefix="umlsim-", ignore_cleanup_errors=True))
        single = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")
        for _ in range(min(CPU_COUNT, memory.available() // WORKER_MEMORY) - 1):
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", "umlsim.resources.corpus.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | single,
            )
            self._workers.append(self.enter_context(worker))
            self.callback(worker.kill)
        distributed = _distributed()
        self.enter_context(dask.config.set(SETTINGS | {"temporary-directory": folder}))
        security = distributed.Security.temporary()
        cluster = distributed.LocalCluster(
            n_workers=0,
            host=LOOPBACK,
            protocol="tls",
            security=security,
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
            silence_logs=logging.CRITICAL,
        )
        self._client = self.enter_context(
            distributed.Client(self.enter_context(cluster), set_as_default=False)
        )
        keys = {
            name: getattr(security, name) for name in ("tls_ca_file", "tls_worker_key", "tls_worker_cert")
        }
        orders = {"scheduler": cluster.scheduler_address, "keys": keys, "folder": folder}
        for worker in self._workers:
            self.callback(worker.kill)  # before the scheduler closes, or it would wait for them
            assert worker.stdin
            with suppress(OSError):  # the others do without one that has died
                os.write(worker.stdin.fileno(), f"{json.dumps(orders)}\n".encode())
        own = cluster.sync(join, **orders)
        self.callback(cluster.sync, own.close, executor_wait=False)

    def run(self, label: str, tasks: Sequence[Task]) -> None:
        """Do the tasks that are not done already. The first failure is raised here."""
        left = [task for task in tasks if not task.receipt.exists()]
        if len(left) < len(tasks):
            note(f"{label}: {len(tasks) - len(left):,} of {len(tasks):,} steps were done by an earlier run.")
        with progress(label, len(left)) as advance:
            if self._client:
                self._spread(left, advance)
            else:
                for task in left:
                    task()
                    advance(1)

    def _spread(self, tasks: Sequence[Task], advance: Callable[[float], None]) -> None:
        distributed = _distributed()
        ended: SimpleQueue[Any] = SimpleQueue()
        futures = [self._client.submit(call, task, pure=False, priority=-i) for i, task in enumerate(tasks)]
        for future in futures:
            future.add_done_callback(ended.put)
        try:
            for _ in futures:
                self._next(ended).result()
                advance(1)
        except (distributed.KilledWorker, CancelledError, distributed.comm.CommClosedError) as error:
            raise _stopped("The cluster lost its scheduler, or too many workers") from error

    def _next(self, ended: SimpleQueue[Any]) -> Any:
        """The next task to end, for as long as there is hope of one."""
        last_staffed = monotonic()
        while True:
            with suppress(Empty):
                return ended.get(timeout=2)
            if self._client.status != "running":
                raise _stopped("The cluster lost its scheduler")
            if self._client.nthreads():
                last_staffed = monotonic()
            elif monotonic() - last_staffed > WORKERLESS_SECONDS:
                raise _stopped(f"The scheduler has had no workers for {WORKERLESS_SECONDS // 60} minutes")


def _stopped(cause: str) -> UmlsimError:
    return UmlsimError(f"{cause}. Run this again to go on from where it stopped.")


def _distributed() -> Any:
    """Imported late, since it is slow to import and small corpora do without."""
    import distributed

    return distributed
