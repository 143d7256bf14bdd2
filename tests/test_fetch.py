"""`umlsim fetch`, against a server on the loopback address. No test can reach a publisher."""

import gzip
import hashlib
import json
import os
import random
import socket
import threading
import time
import traceback
from datetime import date
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
from typer.testing import CliRunner

from umlsim.cli import app
from umlsim.io import fetching
from umlsim_common import download
from umlsim_common.errors import UmlsimError

YEAR = date.today().year
KEY = "0000-invented-key"
PAGE = b"\n<!DOCTYPE html><html><body>Page not found</body></html>"
BIG = gzip.compress(random.Random(0).randbytes(500_000))
DESC = f"/mesh/MESH_FILES/xmlmesh/desc{YEAR}.gz"


class Publisher(BaseHTTPRequestHandler):
    """Serves `files`. Like NLM, it answers for a missing file with a page. `cuts` end replies early."""

    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(address.query).items()}
        server.asked.append((address.path, self.headers["Range"], query))
        body = server.files.get(address.path, PAGE)
        if isinstance(body, list):  # one answer after another
            body = body.pop(0)
        if isinstance(body, tuple):
            self.send_response(body[0])
            self.send_header("Retry-After", body[1])
            return self.end_headers()
        if isinstance(body, int):
            return self.send_error(body, f"Refused {self.path}")
        tag, start = f'"{hashlib.sha256(body).hexdigest()}"', 0
        if server.ranges and self.headers["If-Range"] == tag:
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        if start and start >= len(body):
            return self.send_error(416)
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        cut = server.cuts.pop(0) if server.cuts and body is not PAGE else None
        self.wfile.write(body[start:][:cut])
        return None

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Publisher)
    server.files, server.asked, server.cuts, server.ranges = {}, [], [], True
    server.handle_error = lambda *_: None  # a client that has seen enough hangs up
    base, resolve = f"http://127.0.0.1:{server.server_port}", socket.getaddrinfo

    def only_this_server(host, port, *rest, **named):
        assert (host, port) == server.server_address
        return resolve(host, port, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", only_this_server)
    monkeypatch.setattr(fetching, "ADDRESSES", {name: f"{base}/{name}" for name in fetching.ADDRESSES})
    monkeypatch.setattr(download, "PAUSES_SECONDS", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("UMLS_API_KEY", raising=False)
    monkeypatch.chdir(tmp_path)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def fetch(*arguments, fails=None, **options):
    result = CliRunner().invoke(app, ["fetch", *arguments], **options)
    if fails:
        assert isinstance(result.exception, UmlsimError) and fails in str(result.exception)
    else:
        assert result.exit_code == 0, result.exception
    return result


def visible(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if not file.name.startswith(".")}


def test_mesh_takes_the_newest_year_there_is(server, tmp_path):
    server.files |= {DESC: BIG, DESC.replace("desc", "supp"): gzip.compress(b"supp", mtime=0)}
    assert f"Next: umlsim load desc{YEAR}.gz\n" in fetch("mesh").stderr
    assert visible(tmp_path) == {f"desc{YEAR}.gz": BIG}
    result = fetch("mesh", "--supplementary")
    assert "already here" in result.stderr and f"load desc{YEAR}.gz supp{YEAR}.gz" in result.stderr
    assert gzip.decompress(visible(tmp_path)[f"supp{YEAR}.gz"]) == b"supp"


@pytest.mark.parametrize(("year", "folder"), [(2005, "1999-2010"), (2010, "1999-2010"), (2011, "2011")])
def test_an_earlier_year_comes_from_the_archive(server, tmp_path, year, folder):
    server.files[f"/mesh/{folder}/xmlmesh/desc{year}.gz"] = BIG
    result = fetch("mesh", "--year", str(year), "--to", "my data")
    assert visible(tmp_path / "my data") == {f"desc{year}.gz": BIG}
    assert os.name == "nt" or f"umlsim load 'my data/desc{year}.gz'" in result.stderr


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=taken.append))
    return taken


def test_the_pause_is_what_the_server_asks_for(server, pauses, tmp_path):
    in_a_minute = formatdate(time.time() + 60, usegmt=True)
    server.files[DESC] = [(503, "7"), (429, in_a_minute), (429, "soon"), BIG]
    assert "Trying again in 7 s" in fetch("mesh").stderr
    assert pauses == [7, pytest.approx(60, abs=10), download.THROTTLED_PAUSES_SECONDS[2]]
    assert visible(tmp_path) == {f"desc{YEAR}.gz": BIG}


def test_a_pause_of_an_hour_is_reported_at_once(server, pauses):
    server.files[DESC] = (429, "3600")
    fetch("mesh", fails="asks for a pause of 3,600 s")
    assert not pauses


def test_a_page_is_an_error_and_spoils_nothing(server, tmp_path):
    fetch("mesh", fails="web page in place of")
    (tmp_path / "hp.obo").write_bytes(b"mine")
    fetch("hpo", "--replace", fails="web page in place of hp.obo")
    assert visible(tmp_path) == {"hp.obo": b"mine"}


def test_hpo_keeps_a_file_unless_told_to_replace_it(server, tmp_path):
    server.files |= {"/hpo/hp.obo": b"format-version: 1.2\n", "/hpo/phenotype.hpoa": b"#description\n"}
    (tmp_path / "hp.obo").write_bytes(b"mine")
    assert "Next: umlsim load hp.obo" in fetch("hpo").stderr
    assert visible(tmp_path) == {"hp.obo": b"mine", "phenotype.hpoa": b"#description\n"}
    fetch("hpo", "--replace")
    assert visible(tmp_path)["hp.obo"] == b"format-version: 1.2\n"


def test_a_dropped_connection_is_resumed(server, tmp_path):
    server.files[DESC], server.cuts = BIG, [1 << 16] * 5
    fetch("mesh")
    assert visible(tmp_path) == {f"desc{YEAR}.gz": BIG}
    ranges = [asked for path, asked, _ in server.asked if path == DESC]
    assert ranges == [None, *(f"bytes={n << 16}-" for n in range(1, 6))]


@pytest.mark.parametrize("then", ["the same", "a new version", "no ranges", "already whole"])
def test_a_later_run_goes_on_only_with_the_same_file(server, tmp_path, then):
    server.files[DESC], server.cuts = BIG, [2 << 16, 0, 0, 0]
    fetch("mesh", fails="again to resume")
    assert not visible(tmp_path)
    server.ranges = then != "no ranges"
    if then == "a new version":
        server.files[DESC] = gzip.compress(random.Random(1).randbytes(400_000))
    if then == "already whole":
        next(tmp_path.glob(".*.part")).write_bytes(BIG)
    fetch("mesh")
    assert visible(tmp_path) == {f"desc{YEAR}.gz": server.files[DESC]}
    assert then != "the same" or server.asked[-1][1] == f"bytes={2 << 16}-"
    assert not list(tmp_path.glob(".desc*"))


def test_too_little_space_is_said_first(server, monkeypatch):
    server.files[DESC] = BIG
    monkeypatch.setattr(download.shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    fetch("mesh", fails="MB free")


@pytest.fixture
def baseline(server):
    files = {f"pubmed26n{n:04}.xml.gz": gzip.compress(b"%d" % n) for n in range(1, 8)}
    server.files["/pubmed/"] = "".join(f'<a href="{n}">{n}</a> <a href="{n}.md5">' for n in files).encode()
    for name, body in files.items():
        server.files[f"/pubmed/{name}"] = body
        server.files[f"/pubmed/{name}.md5"] = f"MD5({name})= {hashlib.md5(body).hexdigest()}\n".encode()
    return files


def test_pubmed_comes_newest_first_and_only_once(server, baseline, tmp_path):
    names, folder = sorted(baseline), tmp_path / "pubmed"
    assert "Next: umlsim corpus add medline pubmed\n" in fetch("pubmed").stderr
    assert sorted(visible(folder)) == names[2:]
    assert f"medline {Path('pubmed', names[-1])}\n" in fetch("pubmed", "-n", "1").stderr
    (folder / names[3]).write_bytes(b"damaged")
    server.asked.clear()
    fetch("pubmed", "--all")
    assert visible(folder) == baseline
    assert [path[8:] for path, *_ in server.asked if path.endswith(".gz")] == [names[3], names[1], names[0]]


def test_a_wrong_or_missing_checksum_is_an_error(server, baseline, tmp_path):
    server.files["/pubmed/pubmed26n0007.xml.gz"] = gzip.compress(b"other")
    fetch("pubmed", "-n", "1", fails="MD5 is not the published one")
    del server.files["/pubmed/pubmed26n0007.xml.gz.md5"]
    fetch("pubmed", "-n", "1", fails="holds no checksum")
    assert not list((tmp_path / "pubmed").glob("*pubmed*"))


def test_a_damaged_file_is_fetched_again_and_holds_up_no_other(server, baseline, tmp_path):
    once, always, missing = (f"pubmed26n000{n}.xml.gz" for n in (7, 6, 4))
    server.files[f"/pubmed/{once}"] = [gzip.compress(b"other"), baseline[once]]
    server.files[f"/pubmed/{always}"] = gzip.compress(b"other")
    server.files[f"/pubmed/{missing}"] = 404
    fetch(
        "pubmed",
        "--all",
        fails=f"5 of 7 files are in pubmed, and can be used. Not fetched: {always}, {missing}",
    )
    assert visible(tmp_path / "pubmed") == {n: baseline[n] for n in baseline.keys() - {always, missing}}


@pytest.fixture
def uts(server):
    listed = [{"fileName": "umls-2026AA-metathesaurus-full.zip", "current": True}]
    server.files |= {"/uts/releases": json.dumps(listed).encode(), "/uts/download": b"PK" + BIG}


def test_umls_sends_the_key_once_and_keeps_it_nowhere(server, uts, tmp_path):
    result = fetch("umls", env={"UMLS_API_KEY": KEY})
    assert visible(tmp_path) == {"umls-2026AA-metathesaurus-full.zip": b"PK" + BIG}
    assert [query.get("apiKey") for *_, query in server.asked] == [None, KEY]
    assert server.asked[1][2]["url"].endswith("/umls/2026AA/umls-2026AA-metathesaurus-full.zip")
    assert KEY not in result.output


@pytest.mark.parametrize(
    ("release", "name"), [("2022AA", "metathesaurus.zip"), ("2022AB", "metathesaurus-full.zip")]
)
def test_a_release_is_asked_for_by_the_name_that_it_has(server, uts, release, name):
    fetch("umls", "--release", release, env={"UMLS_API_KEY": KEY})
    assert [query["url"].partition("/umls/")[2] for *_, query in server.asked] == [
        f"{release}/umls-{release}-{name}"
    ]


@pytest.mark.parametrize(
    ("answer", "message"), [(401, "Check your UTS key"), (503, "503"), (PAGE, "web page"), (None, "failed")]
)
def test_no_failure_shows_or_stores_the_key(server, uts, tmp_path, answer, message):
    if answer:
        server.files["/uts/download"] = answer
    else:
        server.cuts = [2 << 16, 0, 0, 0]
    result = fetch("umls", "--release", "2025ab", env={"UMLS_API_KEY": KEY}, fails=message)
    stored = b"".join(file.read_bytes() + file.name.encode() for file in tmp_path.iterdir())
    assert KEY not in result.output + "".join(traceback.format_exception(result.exception))
    assert KEY.encode() not in stored and not visible(tmp_path)


def test_without_a_key_or_a_terminal_nothing_is_asked_of_the_server(server):
    fetch("umls", fails="Set UMLS_API_KEY")
    assert not server.asked


def test_on_a_terminal_the_key_is_asked_for_unseen(server, uts, monkeypatch):
    monkeypatch.setattr("umlsim.cli.fetch.sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    result = fetch("umls", input=KEY + "\n")
    assert server.asked[-1][2]["apiKey"] == KEY and KEY not in result.output
