import asyncio
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from distributed import LocalCluster

from umlsim.resources.corpus import batches, counting
from umlsim.resources.corpus.batches import Batch
from umlsim.resources.corpus.reading import ReadTask
from umlsim.resources.corpus.workers import open_workers
from umlsim_common.errors import InputError, UmlsimError

SCRIPT = """
import json, sys
import psutil, umlsim
from umlsim.resources.corpus import build, workers

print("started")
workers.IN_PROCESS_BYTES = 0
workers.WORKER_MEMORY_BYTES = 1
compute_totals = build.compute_totals
seen = {}

def look_around(*arguments):
    family = [psutil.Process(), *psutil.Process().children()]
    seen["workers"] = [p.pid for p in family[1:] if "LokyProcess" in " ".join(p.cmdline())]
    seen["ports"] = [c.laddr for p in family for c in p.net_connections() if c.status == "LISTEN"]
    return compute_totals(*arguments)

build.compute_totals = look_around
umlsim.connect().taxonomy(sys.argv[1]).add_corpus("script", sys.argv[2])
print(json.dumps(seen | {"left": [pid for pid in seen["workers"] if psutil.pid_exists(pid)]}))
"""


@pytest.fixture
def files(library, tmp_path):
    (folder := tmp_path / "files").mkdir()
    for n in range(1, 13):
        library.write(folder / f"{n}.xml.gz", library.invent(n, 1500, 1000 * n), deleted=[500 * n])
    return folder


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


def test_losing_a_worker_changes_no_count(organs, library, files, monkeypatch):
    organs.add_corpus("local", files)
    monkeypatch.setattr(batches, "BATCH_BYTES", 0)
    monkeypatch.setattr(counting, "BAND_CELLS", 50)
    with ExitStack() as stack:
        quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        cluster = stack.enter_context(LocalCluster(n_workers=0, host="127.0.0.1", scheduler_kwargs=quiet))
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1"]
        command += ["--dashboard-address=127.0.0.1:0"]
        workers = {name: stack.enter_context(subprocess.Popen([*command, "--name", name])) for name in "ab"}
        pool, present = stack.enter_context(ThreadPoolExecutor()), cluster.scheduler.workers
        for worker in workers.values():
            stack.callback(worker.kill)
        until(lambda: len(present) == 2)
        build = pool.submit(organs.add_corpus, "spread", files, scheduler=cluster.scheduler_address)
        busy = until(lambda: build.done() or [w.name for w in list(present.values()) if w.processing])
        assert not build.done(), build.result()
        workers[busy[0]].kill()
        build.result(timeout=300)
        assert [worker.name for worker in present.values()] == [name for name in "ab" if name != busy[0]]
    assert library.files(organs, "spread") == library.files(organs, "local")


def test_local_workers_serve_a_script_with_no_main_guard(organs, library, files, tmp_path):
    organs.add_corpus("here", files)
    (script := tmp_path / "script.py").write_text(SCRIPT)
    ran = subprocess.run(
        [sys.executable, script, organs.name, files], capture_output=True, text=True, timeout=300
    )
    assert ran.returncode == 0, ran.stderr
    started, report = ran.stdout.splitlines()
    seen = json.loads(report)
    assert (started, seen["ports"], seen["left"]) == ("started", [], [])
    assert seen["workers"]
    assert [line.split()[0] for line in ran.stderr.splitlines() if "Warn" in line] == []
    assert library.files(organs.__class__(organs.graph, organs.name), "script") == library.files(
        organs, "here"
    )


def test_local_workers_report_an_error_and_their_own_death(tmp_path, monkeypatch):
    monkeypatch.setattr("umlsim.resources.corpus.workers.WORKER_MEMORY_BYTES", 1)

    class Idle:
        """The first task always runs in the client, which holds on to it until a worker has the second."""

        done_file = tmp_path / "never"

        def __call__(self):
            until((tmp_path / "taken").exists)
            (tmp_path / "taken").unlink()

    class InWorker:
        done_file = tmp_path / "never"

        def __init__(self, work):
            self.work = work

        def __call__(self):
            (tmp_path / "taken").touch()
            self.work()

    async def notebook_cell():
        with open_workers(None, 1 << 30, "json") as workers:
            unseen = ReadTask(Batch([], ""), dict, tmp_path / "absent" / "done")
            with pytest.raises(InputError, match="A worker cannot see"):
                workers.run("Reading", [Idle(), InWorker(unseen)])
            with pytest.raises(UmlsimError, match="worker process was killed"):
                workers.run("Dying", [Idle(), InWorker(lambda: os._exit(1))])

    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, notebook_cell()).result()


def test_a_bad_address_is_named():
    with (
        pytest.raises(InputError, match="No Dask scheduler answers"),
        open_workers("nonsense://127.0.0.1", 0, ""),
    ):
        pass


def test_a_cluster_without_umlsim_is_refused(monkeypatch):
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, host="127.0.0.1", scheduler_kwargs=quiet) as cluster:
        with open_workers(cluster.scheduler_address, 0, ""):
            pass
        monkeypatch.setattr("distributed.Client.run", lambda _, check, name: {"worker": check("not-umlsim")})
        with (
            pytest.raises(InputError, match="Install umlsim"),
            open_workers(cluster.scheduler_address, 0, ""),
        ):
            pass
