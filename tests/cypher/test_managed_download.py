"""Downloading the jars, from a repository that the test serves."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import jgo
import pytest

from umlsim_cypher.errors import ServerError
from umlsim_cypher.managed import Distribution

PLAIN, NATIVE = "/org/example/plain/1.0/plain-1.0.jar", "/org/example/native/2/native-2-linux.jar"
CONTENT = {PLAIN: b"plain" * 1000, NATIVE: b"native" * 1000}
WHOLE = {"org.example.plain-1.0.jar": CONTENT[PLAIN], "org.example.native-2-linux.jar": CONTENT[NATIVE]}


@pytest.fixture
def repository(monkeypatch):
    """Each entry of `faults` spoils one answer for the plain jar."""
    state = SimpleNamespace(asked=[], faults=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.asked.append(self.path)
            body = CONTENT[self.path]
            fault = state.faults.pop() if self.path == PLAIN and state.faults else None
            self.send_response(503 if fault == "down" else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write({"cut": body[:100], "altered": body.upper()}.get(fault, body))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(jgo, "MAVEN_CENTRAL_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield state
        server.shutdown()


@pytest.fixture
def distribution(tmp_path, monkeypatch, repository):
    monkeypatch.setenv("UMLSIM_CACHE", str(tmp_path / "cache"))
    plain, native = (hashlib.sha256(content).hexdigest() for content in CONTENT.values())
    jar_list = tmp_path / "example.jars"
    jar_list.write_text(f"# A comment\norg.example:plain:1.0 {plain}\norg.example:native:2:linux {native}\n")
    return Distribution(jar_list, "org.example.Main")


def on_disk(distribution):
    return {file.name: file.read_bytes() for file in distribution.lib.iterdir()}


def test_each_jar_is_fetched_once_however_many_ask(distribution, repository):
    with ThreadPoolExecutor() as pool:
        list(pool.map(Distribution.fetch, [distribution] * 3))
    distribution.fetch()
    assert on_disk(distribution) == WHOLE
    assert sorted(repository.asked) == sorted(CONTENT)


def test_a_damaged_cache_heals(distribution, repository):
    distribution.fetch()
    (distribution.lib / "org.example.plain-1.0.jar").write_bytes(CONTENT[PLAIN].upper())
    (distribution.lib / "tmpk1ll3d").write_bytes(b"pla")
    repository.asked.clear()
    distribution.fetch()
    assert on_disk(distribution) == WHOLE
    assert repository.asked == [PLAIN]


def test_a_broken_connection_is_tried_again(distribution, repository):
    repository.faults = ["cut"]
    distribution.fetch()
    assert on_disk(distribution) == WHOLE
    assert repository.asked.count(PLAIN) == 2


@pytest.mark.parametrize(("fault", "cause"), [("altered", "SHA-256"), ("down", "503")])
def test_a_lasting_fault_is_one_line_and_the_next_try_resumes(distribution, repository, fault, cause):
    repository.faults = [fault] * 3
    with pytest.raises(ServerError, match=rf"^Could not download .*plain-1\.0\.jar: .*{cause}.*$"):
        distribution.fetch()
    assert list(on_disk(distribution)) == ["org.example.native-2-linux.jar"]
    distribution.fetch()
    assert on_disk(distribution) == WHOLE
    assert repository.asked.count(NATIVE) == 1
