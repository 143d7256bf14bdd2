"""A local Dask worker. It is told where to go on standard input, and ends when that closes."""

import asyncio
import json
import os
import sys
import threading

QUIET = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
}
LOOPBACK = "127.0.0.1"


def _end_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


async def _work() -> None:
    import dask
    from distributed import Security, Worker

    import umlsim.corpus.counting  # noqa: F401  (while the scheduler starts)

    orders = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    dask.config.set(QUIET)
    worker = await Worker(
        orders["scheduler"],
        security=Security(require_encryption=True, **orders["keys"]),  # type: ignore[no-untyped-call]
        local_directory=orders["folder"],
        host=LOOPBACK,
        dashboard=False,
        dashboard_address=f"{LOOPBACK}:0",
        nthreads=1,
        memory_limit=0,
    )
    await worker.finished()


if __name__ == "__main__":
    asyncio.run(_work())
