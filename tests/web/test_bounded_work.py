"""A request ends when its client leaves, its time is up or Neo4j is silent, and survives a replace."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import psutil
import pytest
from fastapi import Response

from support import write_obo
from umlsim.web import limits, standings, watchdog
from umlsim.web.app import create_app
from umlsim.web.service import Service
from umlsim_common.errors import LimitExceeded
from umlsim_cypher.managed import ManagedServer

PATIENCE = 60


@pytest.fixture
def service(db, shapes):
    return Service(db, shapes.name)


def call(service, method, route, **options):
    """A request to an application in this process, whose limits a test can lower."""

    async def send():
        transport = httpx.ASGITransport(create_app(service, None, ""))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost/api") as client:
            return await client.request(method, route, **options)

    return asyncio.run(send())


class EndlessScoring:
    def __init__(self):
        self.begun = threading.Semaphore(0)
        self.ended = threading.Semaphore(0)
        self.count = 0

    def __call__(self, taxonomy, *_, **__):
        self.count += 1
        self.begun.release()
        concepts = np.zeros(10, np.int32)
        try:
            while True:
                taxonomy._engine.scorer("path").pairs(concepts, concepts)
        finally:
            self.ended.release()


def test_requests_whose_clients_leave_stop_or_never_begin(service, shapes, monkeypatch):
    work = EndlessScoring()
    monkeypatch.setattr(type(shapes), "score", lambda *given, **named: work(*given, **named))
    app = create_app(service, None, "")
    body = json.dumps({"a": ["Tile"] * 10_000, "b": ["Tile"] * 10_000}).encode()
    headers = [(b"content-type", b"application/json")]
    scope = {"type": "http", "method": "POST", "path": "/api/score", "query_string": b"", "headers": headers}

    async def post(left):
        unsent = [{"type": "http.request", "body": body}]

        async def receive():
            if unsent:
                return unsent.pop()
            await left.wait()
            return {"type": "http.disconnect"}

        await app(dict(scope), receive, pytest.fail)

    async def leave():
        left = asyncio.Event()
        requests = [asyncio.create_task(post(left)) for _ in range(16)]
        for _ in range(limits.BULK_AT_ONCE):
            assert await asyncio.to_thread(work.begun.acquire, timeout=PATIENCE)
        left.set()
        await asyncio.wait_for(asyncio.gather(*requests), PATIENCE)

    asyncio.run(leave())
    assert all(work.ended.acquire(timeout=PATIENCE) for _ in range(limits.BULK_AT_ONCE))
    assert work.count == limits.BULK_AT_ONCE


def test_work_stops_when_its_time_is_up(service, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0)
    work = EndlessScoring()
    with pytest.raises(LimitExceeded, match="stopped at the limit"):
        asyncio.run(service.bulk(None, work))
    assert work.ended.acquire(timeout=PATIENCE)


def test_neighbours_that_need_every_pair_are_limited(service, monkeypatch):
    monkeypatch.setattr(limits, "COMPARISONS", 50)
    statuses = [
        call(service, "POST", "/nearest_all", json={"measure": one}).status_code for one in ("upath", "lin")
    ]
    assert statuses == [413, 200]


def test_a_large_vocabulary_prepares_no_costly_measure_unasked(service, shapes, monkeypatch):
    monkeypatch.setattr(standings, "PREPARED_UNASKED_UP_TO", 1)

    def is_idle(**options):
        asked = {"a": "Square", "b": "Tile", "measure": ["path", "lesk"]} | options
        return [
            row["state"] == "idle" for row in call(service, "GET", "/standings", params=asked).json()["rows"]
        ]

    service.samples.prepare(service.taxonomy(None), hierarchy=False)
    assert is_idle(cheap_only=True) == [False, True]
    assert is_idle() == is_idle(cheap_only=True) == [False, False]


def test_a_hung_neo4j_is_reported(service, home, monkeypatch):
    monkeypatch.setattr(watchdog, "HUNG_SECONDS", 1)
    neo4j = psutil.Process(ManagedServer(home).status().pid)
    neo4j.suspend()
    try:
        answers = [
            call(service, "GET", route) for route in ("/lcs?a=Tile&b=Square", "/health", "/taxonomies")
        ]
    finally:
        neo4j.resume()
    assert {(one.status_code, one.json()["error"]["message"]) for one in answers} == {
        (503, "Neo4j does not answer.")
    }


@pytest.mark.parametrize("fails", [False, True])
def test_work_that_overlaps_a_replace_is_done_again(service, db, tmp_path, fails):
    file = write_obo(tmp_path / "again.obo", {"A:0": [], "A:1": ["A:0"]})
    first = db.load(file, "again")._engine.snapshot.entry.key

    def work(taxonomy):
        key = taxonomy._engine.snapshot.entry.key
        if key == first:
            db.load(file, "again", replace=True)
            if fails:
                raise KeyError("A:1")
        return Response(key)

    answer = asyncio.run(service.single("again", work))
    assert answer.body.decode() == db.taxonomy("again")._engine.snapshot.entry.key != first
    db.drop_vocabulary("again")


def test_explain_answers_from_one_release_during_replaces(api, db, tmp_path):
    files = [
        write_obo(tmp_path / f"{parent[-1]}.obo", {"R:0": [], "R:1": ["R:0"], "R:2": [parent]})
        for parent in ("R:0", "R:1")
    ]
    db.load(files[0], "racing")
    seen = set()
    with ThreadPoolExecutor(1) as pool:
        replacing = pool.submit(lambda: [db.load(files[turn], "racing", replace=True) for turn in (1, 0, 1)])
        while not replacing.done():
            response = api.get("/explain?a=R:1&b=R:2&measure=path&taxonomy=racing")
            assert response.status_code == 200, response.text
            seen.add((round(1 / response.json()["score"]), *response.json()["path"]))
        replacing.result()
    assert seen == {(3, "R:1", "R:0", "R:2"), (2, "R:1", "R:2")}
    db.drop_vocabulary("racing")
