"""Downloading the jars, from a repository that the test serves."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import jgo
import pytest

from umlsim_common import download
from umlsim_common.errors import InputError, ServerError
from umlsim_cypher.managed import Distribution

PLAIN, NATIVE = "/org/example/plain/1.0/plain-1.0.jar", "/org/example/native/2/native-2-linux.jar"
CONTENT = {PLAIN: b"plain" * 1000, NATIVE: b"native" * 1000}
WHOLE = {"org.example.plain-1.0.jar": CONTENT[PLAIN], "org.example.native-2-linux.jar": CONTENT[NATIVE]}


@pytest.fixture
def repository(monkeypatch):
    """Each entry of `faults` spoils one answer for the plain jar."""
    state = SimpleNamespace(asked=[], faults=[], pauses=[], logins=set())

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.asked.append(self.path)
            state.logins.add(self.headers["Authorization"])
            body = CONTENT[self.path.removeprefix("/mirror")]
            fault = state.faults.pop() if self.path.endswith(PLAIN) and state.faults else None
            self.send_response({"down": 503, "busy": 429}.get(fault, 200))
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write({"cut": body[:100], "altered": body.upper()}.get(fault, body))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(jgo, "MAVEN_CENTRAL_URL", f"http://127.0.0.1:{server.server_port}")
        state.port = server.server_port
        monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=state.pauses.append))
        monkeypatch.delenv("UMLSIM_MAVEN_MIRROR", raising=False)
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
    (distribution.lib / ".org.example.plain-1.0.jar.part").write_bytes(b"pla")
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
    repository.faults = [fault] * (len(download.PAUSES_SECONDS) + 1)
    with pytest.raises(ServerError, match=rf"^Could not download Neo4j: .*plain-1\.0\.jar .*{cause}.*$"):
        distribution.fetch()
    assert list(on_disk(distribution)) == ["org.example.native-2-linux.jar"]
    distribution.fetch()
    assert on_disk(distribution) == WHOLE
    assert repository.asked.count(NATIVE) == 1


def test_too_many_requests_are_waited_out(distribution, repository):
    repository.faults = ["busy"] * 4
    distribution.fetch()
    assert on_disk(distribution) == WHOLE
    assert repository.pauses == [5, 15, 45, 90]


def test_only_a_named_mirror_is_asked_and_its_password_is_never_shown(distribution, repository, monkeypatch):
    monkeypatch.setenv("UMLSIM_MAVEN_MIRROR", f"http://ann:secret@127.0.0.1:{repository.port}/mirror/")
    repository.faults = ["altered"] * 4
    with pytest.raises(ServerError, match="SHA-256") as caught:
        distribution.fetch()
    assert "secret" not in str(caught.value)
    distribution.fetch()
    assert on_disk(distribution) == WHOLE
    assert set(repository.asked) == {f"/mirror{path}" for path in CONTENT}
    assert repository.logins == {"Basic YW5uOnNlY3JldA=="}


def test_a_mirror_that_is_no_address_is_refused(distribution, monkeypatch):
    monkeypatch.setenv("UMLSIM_MAVEN_MIRROR", "central")
    with pytest.raises(InputError, match="starting with https://"):
        distribution.fetch()
