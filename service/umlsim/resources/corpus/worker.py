"""A local Dask worker. As a program, it is told where to go on standard input, and ends when that closes."""

import asyncio
import json
import os
import sys
import threading
from typing import Any

SETTINGS = {
    "distributed.scheduler.work-stealing-interval": "50ms",  # a worker that joins late gets work at once
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
}
LOOPBACK = "127.0.0.1"


async def join(scheduler: str, keys: dict[str, str], folder: str) -> Any:
    from distributed import Security, Worker

    return await Worker(
        scheduler,
        security=Security(require_encryption=True, **keys),  # type: ignore[no-untyped-call]
        local_directory=folder,
        host=LOOPBACK,
        dashboard=False,
        dashboard_address=f"{LOOPBACK}:0",
        nthreads=1,
        memory_limit=0,
    )


def _end_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


async def _work() -> None:
    import dask

    from umlsim.resources.corpus.counting import warm_up

    warm_up()
    orders = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    dask.config.set(SETTINGS)
    await (await join(**orders)).finished()


if __name__ == "__main__":
    asyncio.run(_work())
