"""The HTTP API and the explorer's requests, against `umlsim serve` in a process of its own."""

import asyncio
import json
import os
import re
import statistics
import subprocess
import time
from contextlib import contextmanager
from urllib.parse import urlencode

import httpx

from harness import UMLSIM, once, seconds

SAMPLES = 100
CLIENTS, SCORES_EACH = 16, 300
WARM_SECONDS = 900


@contextmanager
def server(bench, taxonomy):
    log = bench.scratch / "serve.log"
    command = [*UMLSIM, "serve", "--port", "0", "--taxonomy", taxonomy]
    environment = os.environ | {"UMLSIM_TOKEN": ""}
    with log.open("wb") as file, subprocess.Popen(command, stderr=file, env=environment) as process:
        try:
            while not (found := re.search(r"API under (\S+)/\. ", log.read_text(encoding="utf-8"))):
                assert process.poll() is None, log.read_text(encoding="utf-8")
                time.sleep(0.1)
            hooks = {"response": [httpx.Response.raise_for_status]}
            with httpx.Client(base_url=found[1], timeout=300, trust_env=False, event_hooks=hooks) as api:
                deadline = time.monotonic() + WARM_SECONDS
                while api.get("/health").json()["warming"]:
                    assert time.monotonic() < deadline, "the server is still preparing its measures"
                    time.sleep(0.5)
                yield api
        finally:
            process.terminate()


def median_over(inputs, work):
    """Each input is new to the server. The first half warm Neo4j and are not counted."""
    times = [once(lambda given=given: work(given)) for given in inputs]
    return statistics.median(times[len(times) // 2 :])


def suggestions(bench, api):
    names = bench.sample(bench.mesh._engine.vocabulary.names.to_pylist(), 2 * SAMPLES)
    begun = [name[: max(3, 2 * len(name) // 3)] for name in names]
    misspelt = [name[: len(name) // 2] + name[len(name) // 2 + 1 :] for name in names]
    for kind, texts in ("begun", begun), ("misspelt", misspelt):
        took = median_over(texts, lambda text: api.get("/find", params={"text": text, "k": 8}))
        bench.record(f"MeSH: suggestions for a {kind} term", "HTTP", took, at_most=0.03)


def views(bench, api, ids):
    groups = {}
    for row in api.get("/measures").json()["rows"]:
        if row["shown"]:
            groups.setdefault(row["group"], []).append(row["measure"])

    def view(pair):
        """The explorer's requests, though one after another."""
        api.get("/explain", params=pair | {"svg": True})
        for measures in groups.values():
            rows = api.get("/standings", params=pair | {"measure": measures}).json()["rows"]
            assert all(row["state"] != "preparing" for row in rows)

    firsts = bench.sample(ids, SAMPLES)
    close = [[a, *bench.mesh.nearest(a)["id"]][-1] for a in firsts]
    for kind, others in ("random", bench.sample(ids, SAMPLES)), ("close", close):
        took = median_over([{"a": a, "b": b} for a, b in zip(firsts, others, strict=True)], view)
        bench.record(f"MeSH: a {kind} pair's picture and every measure", "HTTP", took, at_most=0.15)


def single_scores(bench, api, ids):
    a, b = (bench.sample(ids, CLIENTS * SCORES_EACH) for _ in range(2))
    host, port, scores = api.base_url.host, api.base_url.port, [None] * len(a)

    async def client(first):
        # An HTTP library would cost the clients more than the server, and they share its cores.
        reader, writer = await asyncio.open_connection(host, port)
        for i in range(first, len(a), CLIENTS):
            query = urlencode({"a": a[i], "b": b[i]})
            writer.write(f"GET /api/similarity?{query} HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            length = int(re.search(rb"content-length: (\d+)", head)[1])
            scores[i] = json.loads(await reader.readexactly(length))["score"]
        writer.close()

    async def everyone():
        await asyncio.gather(*map(client, range(CLIENTS)))

    took = once(lambda: asyncio.run(everyone()))
    assert scores == bench.mesh.score(a, b)["lin"].tolist()
    bench.record(
        f"MeSH: single scores, {CLIENTS} clients at once", "HTTP", took, len(a), at_most=len(a) / 500
    )


def bulk(bench, api, ids):
    def record(work, route, count, **body):
        content, headers = json.dumps(body).encode(), {"content-type": "application/json"}
        took = seconds(lambda: api.post(route, content=content, headers=headers), runs=3)
        bench.record(f"MeSH: {work}", "HTTP", took, count)

    def sets(count):
        return [bench.sample(ids, 10) for _ in range(count)]

    for count in 1_000, 1_000_000:
        record(
            f"{count:,} pairs by lin", "/score", count, a=bench.sample(ids, count), b=bench.sample(ids, count)
        )
    record("a 2,000 × 2,000 matrix", "/matrix", 2_000**2, rows=bench.sample(ids, 2_000))
    record("10,000 pairs of sets of ten", "/score_sets", 10_000, a=sets(10_000), b=sets(10_000))
    took = median_over(bench.sample(ids, SAMPLES), lambda one: api.get("/nearest", params={"concept": one}))
    bench.record("MeSH: the ten nearest to one concept", "HTTP", took)


def run(bench):
    ids = bench.ids(bench.mesh)
    with server(bench, bench.mesh.name) as api:
        suggestions(bench, api)
        for part in views, single_scores, bulk:
            part(bench, api, ids)
