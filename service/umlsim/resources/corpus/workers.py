"""Where tasks run: in this process, in it and local worker processes, or on a Dask cluster.

A task is any picklable callable, so the same code serves all three. Local workers are loky's: they talk
over pipes and open no port, and a script that starts them needs no `__main__` guard.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.metadata import version
from itertools import chain, islice
from operator import call
from pathlib import Path
from time import monotonic
from typing import Any, Protocol

import psutil

from umlsim_common import memory
from umlsim_common.errors import InputError, UmlsimError
from umlsim_common.progress import note, progress

IN_PROCESS_BYTES = 1 << 22
"""Input this small is processed in this process: starting workers would take longer."""
WORKER_MEMORY_BYTES = 3 << 29
CONNECT_SECONDS = 10
POLL_SECONDS = 2
NO_WORKERS_SECONDS = 600
"""How long to wait for a scheduler that has no workers."""

_ONE_THREAD_EACH = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")


class Task(Protocol):
    """Work that writes its results to files. Running it twice does no harm."""

    @property
    def done_file(self) -> Path:
        """Written last, so it exists only once the work is finished."""

    def __call__(self) -> None: ...


class Workers:
    """Runs tasks in this process, one after another. Subclasses run them elsewhere."""

    def run(self, label: str, tasks: Sequence[Task]) -> None:
        """Run the tasks that an earlier, interrupted run did not finish. A task's error is raised here."""
        unfinished = [task for task in tasks if not task.done_file.exists()]
        if finished := len(tasks) - len(unfinished):
            note(f"{label}: {finished:,} of {len(tasks):,} steps were done by an earlier run.")
        with progress(label, len(unfinished)) as advance:
            self._run_all(unfinished, lambda: advance(1))

    def _run_all(self, tasks: Sequence[Task], on_done: Callable[[], None]) -> None:
        for task in tasks:
            task()
            on_done()


class LocalWorkers(Workers):
    """This process and some others take tasks from one queue, so that work begins while the others start."""

    def __init__(self, executor: Any, other_count: int) -> None:
        self._executor = executor
        self._other_count = other_count

    def _run_all(self, tasks: Sequence[Task], on_done: Callable[[], None]) -> None:
        queue = iter(tasks)

        def work(some: Iterable[Task], run: Callable[[Task], None]) -> None:
            try:
                for task in some:
                    run(task)
                    on_done()
            finally:
                deque(queue, maxlen=0)  # after an error, no other task begins

        first = list(islice(queue, 1))
        feeders = ThreadPoolExecutor(self._other_count)
        try:
            others = [feeders.submit(work, queue, self._run_elsewhere) for _ in range(self._other_count)]
            work(chain(first, queue), call)
            for other in others:
                other.result()
        finally:
            feeders.shutdown(wait=False)  # an interruption does not wait for the workers

    def _run_elsewhere(self, task: Task) -> None:
        try:
            self._executor.submit(task).result()
        except BrokenExecutor as error:
            raise _interrupted("A worker process was killed, perhaps for lack of memory") from error


class DaskWorkers(Workers):
    """Dask itself gives a lost worker's tasks to the others."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def _run_all(self, tasks: Sequence[Task], on_done: Callable[[], None]) -> None:
        from distributed import KilledWorker
        from distributed.comm.core import CommClosedError

        futures = deque(
            self._client.submit(call, task, pure=False, priority=-rank) for rank, task in enumerate(tasks)
        )
        try:
            while futures:
                self._wait_for(futures.popleft())
                on_done()
        except (KilledWorker, CancelledError, CommClosedError) as error:
            raise _interrupted("The cluster lost its scheduler, or too many workers") from error

    def _wait_for(self, future: Any) -> None:
        """Dask would wait for ever on a cluster that has no workers left."""
        last_had_workers = monotonic()
        while not future.done():
            with suppress(TimeoutError):
                future.exception(timeout=POLL_SECONDS)
                break
            if self._client.status != "running":
                raise _interrupted("The cluster lost its scheduler")
            if self._client.nthreads():
                last_had_workers = monotonic()
            elif monotonic() - last_had_workers > NO_WORKERS_SECONDS:
                raise _interrupted(f"The scheduler has had no workers for {NO_WORKERS_SECONDS // 60} minutes")
        future.result()


@contextmanager
def open_workers(scheduler: str | None, input_bytes: int, preload: str) -> Iterator[Workers]:
    """The cluster at `scheduler`, or else as many local workers as the input, cores and memory justify.

    Local workers import the module `preload` at once, while the caller prepares their tasks.
    """
    if scheduler:
        with _connect(scheduler) as client:
            _check_versions(client, scheduler)
            yield DaskWorkers(client)
        return

    import loky

    count = min(loky.cpu_count(), memory.available() // WORKER_MEMORY_BYTES)
    if count < 2 or input_bytes <= IN_PROCESS_BYTES:
        yield Workers()
        return
    # loky would take a worker's ordinary growth for a leak, and restart it with a warning.
    environment = _ONE_THREAD_EACH | {"LOKY_MAX_MEMORY_LEAK_SIZE": str(memory.available())}
    executor = loky.ProcessPoolExecutor(
        count - 1, initializer=_start_worker, initargs=(os.getpid(), preload), env=environment
    )
    try:
        executor.submit(int)  # the first task starts the processes
        yield LocalWorkers(executor, count - 1)
    finally:
        executor.shutdown(kill_workers=True)


def require_shared(folder: Path) -> None:
    """On a worker: check that it can see a folder that the client made."""
    if not folder.exists():
        raise InputError(
            f"A worker cannot see {folder}. Set UMLSIM_CORPORA to a folder that every machine of the "
            "cluster has at the same path."
        )


def _start_worker(client_pid: int, preload: str) -> None:
    def exit_with_client(wait: Callable[[], object]) -> None:
        wait()
        os._exit(1)

    # A client that is killed cannot stop its workers.
    threading.Thread(target=exit_with_client, args=[psutil.Process(client_pid).wait], daemon=True).start()
    import_module(preload)


def _connect(address: str) -> Any:
    from distributed import Client

    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address!r}. An address looks like tcp://host:8786."
        ) from error


def _check_versions(client: Any, address: str) -> None:
    try:
        installed = {client.run_on_scheduler(version, "umlsim"), *client.run(version, "umlsim").values()}
    except ImportError:
        installed = set()
    if installed != {version("umlsim")}:
        raise InputError(
            f"Install umlsim {version('umlsim')} on the scheduler and every worker of {address!r}."
        )


def _interrupted(cause: str) -> UmlsimError:
    return UmlsimError(f"{cause}. Run this again; a corpus goes on from where it stopped.")
