"""Someone else's Neo4j, reached by URI, with the settings of docker/compose.yaml and a graph of its own."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import yaml

import umlsim
from safety import scenes
from safety.scenes import A, B
from support import GOLDEN, ROOT, missing
from umlsim_cypher.browser import browser_link, filled
from umlsim_cypher.browser.saved import EXAMPLES, saved_queries
from umlsim_cypher.escaping import identifier, literal
from umlsim_cypher.library import QUERIES
from umlsim_cypher.managed import NEO4J, Distribution, ManagedServer, settings

DISTRIBUTIONS = {
    "5.26": NEO4J,
    "2026.08": Distribution(Path(__file__).with_name("neo4j-2026.jars"), "org.neo4j.server.Neo4jCommunity"),
}
COMPOSE, DOCKERFILE = ROOT / "docker" / "compose.yaml", ROOT / "docker" / "Dockerfile"
THEIRS = "THEIRS"
THEIR_GRAPH = [
    "CREATE INDEX their_ids FOR (c:Concept) ON (c.id)",
    "CREATE FULLTEXT INDEX their_names FOR (c:Concept) ON EACH [c.name]",
    "CREATE CONSTRAINT their_runs FOR (r:Run) REQUIRE r.serial IS UNIQUE",
    f"""UNWIND ['{A}', '{A}', '{B}', 'S:0', 'S:1'] AS id
    CREATE (c:Concept {{id: id, name: 'term {THEIRS}', vocabulary: 'base', `base.depth`: 1, theirs: true}})
    CREATE (c)-[:IS_A {{taxonomy: 'base'}}]->(top:Concept {{id: '{THEIRS}', theirs: true}})
    CREATE (c)-[:SIMILAR_TO {{run: 'kept', measure: '{THEIRS}', score: 1.0}}]->(top)
    CREATE (c)-[:DEFINED_AS]->(:Definition {{text: '{THEIRS}', theirs: true}})
    CREATE (:Taxonomy {{name: 'base', kind: 'taxonomy', theirs: true}}), (:Run {{name: 'kept', theirs: true}})
    CREATE (:Vocabulary {{name: 'base', version: '{THEIRS}', theirs: true}})""",
]


def compose_settings(memory, bolt_port, http_port):
    """The neo4j.conf that the official image makes of the compose file's variables, on loopback ports."""
    variables = yaml.safe_load(COMPOSE.read_text())["services"]["neo4j"]["environment"]
    lines = [
        f"server.bolt.listen_address=127.0.0.1:{bolt_port}",
        f"server.http.listen_address=127.0.0.1:{http_port}",
    ]
    for name, value in variables.items():
        if name != "NEO4J_AUTH":
            setting = name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_")
            lines.append(setting + "=" + re.sub(r"\$\{\w+:-(.*)\}", r"\1", value))
    return "\n".join([*lines, "internal.dbms.bolt.netty_server_shutdown_quiet_period=0\n"])


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    """Starts each version once. umlsim's launcher runs it, but no client knows its home."""
    started = {}

    def server(version):
        if version not in started:
            started[version] = ManagedServer(tmp_path_factory.mktemp("outside"), DISTRIBUTIONS[version])
            with pytest.MonkeyPatch.context() as patch:
                scenes.for_short_lives(patch)
                patch.setattr(settings, "neo4j_conf", compose_settings)
                running = started[version].start()
            with umlsim.connect(running.bolt_uri, (running.user, running.password)) as db:
                assert db.cypher("CALL dbms.components()")["versions"][0][0].startswith(version)
                for statement in THEIR_GRAPH:
                    db.cypher(statement)
        return started[version].status()

    yield server
    for one in started.values():
        one.stop()


def use(running, monkeypatch, home):
    monkeypatch.setenv("UMLSIM_HOME", str(home))
    monkeypatch.setenv("UMLSIM_URI", running.bolt_uri)
    monkeypatch.setenv("NEO4J_PASSWORD", running.password)


@pytest.fixture(params=["5.26", "2026.08 5", "2026.08 25"])
def outside(request, servers, monkeypatch, tmp_path):
    """A connection under each version of Neo4j and Cypher. Afterwards only their graph may be left."""
    version, _, cypher = request.param.partition(" ")
    use(servers(version), monkeypatch, tmp_path / "home")
    with umlsim.connect() as db:
        if cypher:
            db.cypher(f"ALTER DATABASE neo4j SET DEFAULT LANGUAGE CYPHER {cypher}")
            assert db.cypher("SHOW DATABASE neo4j YIELD defaultLanguage").iloc[0, 0] == f"CYPHER {cypher}"
        theirs = scenes.contents(db, "n.theirs")
        yield db
        for name in db.vocabularies()["name"]:
            db.drop_vocabulary(name, force=True)
        assert scenes.contents(db) == theirs != []
        indexes = set(db.cypher("SHOW INDEXES YIELD name, state WHERE state = 'ONLINE'")["name"])
        assert {"their_ids", "their_names", "their_runs"} <= indexes
    assert not (tmp_path / "home" / "neo4j").exists()


@pytest.fixture
def expected(empty, states):
    """What the managed server gives, with no other graph in it."""
    return {command: states(command).in_use for command in [None, "rebuild", "replace"]}


def test_results_are_those_of_a_database_of_ones_own(expected, outside, releases):
    base = scenes.set_up(outside, releases)
    assert scenes.in_use(outside) == expected[None]
    values = EXAMPLES | {"taxonomy": "base", "a": A, "b": B, "id": "S:1", "text": "term"}
    values |= {"ids": [A, B], "pairs": [[A, B]], "set_a": "one", "set_b": "other"}
    values |= {"collection_a": "both", "collection_b": "both"}
    base.add_sets("both", {"one": [A], "other": [B]})
    answers = [base.find("term").to_csv(), base.lcs(A, B), base.path(A, B), base.explain(A, B).as_dict()]
    answers += [outside.graph.cypher(filled(saved.name, **values), {})[1] for saved in saved_queries()]
    assert sum(map(bool, answers)) >= len(answers) - 1  # there are no vectors here
    assert THEIRS not in repr(answers)
    base.drop("sets", "both")
    for command in "rebuild", "replace":
        scenes.COMMANDS[command](outside, releases)
        assert scenes.in_use(outside) == expected[command]


def test_every_query_compiles_and_escaped_text_stays_text(outside, releases):
    outside.load(releases / "old.obo", "base")
    files = sorted(QUERIES.rglob("*.cypher"))
    for file in files:
        if file.stem not in ("create", "create_index", "drop_index"):  # loading and dropping run these
            text = file.read_text()
            for statement in (
                filter(str.strip, text.split(";")) if "schema" in (file.parent.name, file.stem) else [text]
            ):
                outside.cypher(f"EXPLAIN {statement}")
    assert len(files) > 40
    text = "a`b\\u0060 \\u0027 ' \" \\\\u005C\n$c"
    columns, rows = outside.graph.cypher(f"RETURN {{{identifier(text)}: {literal(text)}}}", {})
    assert (len(columns), rows) == (1, [[{text: text}]])


@pytest.mark.parametrize("outside", ["5.26", "2026.08 25"], indirect=True)
def test_a_reader_with_an_empty_home_scores_by_every_kind_of_measure(outside, monkeypatch, tmp_path):
    monkeypatch.setenv("UMLSIM_CORPORA", str(tmp_path / "shared"))
    mini = outside.load(GOLDEN / "umls", "mini")
    mini.add_corpus("notes", GOLDEN / "side" / "corpus.txt")
    ids = list(outside.cypher("MATCH (c:UmlsimConcept) RETURN c.id AS id ORDER BY id")["id"])
    measures = ["lin", "res:ic=notes", "lesk", "o2vector", "cer", "dice", "embedding"]
    wanted = mini.score(ids[1:], ids[:-1], measures)
    assert all(wanted[measure].nunique() > 1 for measure in measures)
    mini.store_vectors()
    near = outside.graph.rows("embedding_neighbours", taxonomy=mini.name, vectors="notes", a=ids[-1], k=1)
    assert near[0]["score"] == pytest.approx(mini.nearest(ids[-1], "embedding")["score"][0], abs=1e-3)

    monkeypatch.setenv("UMLSIM_HOME", str(tmp_path / "reader"))
    written = outside.graph.bookmark()
    with umlsim.connect() as reader:
        assert reader.taxonomy(mini.name).score(ids[1:], ids[:-1], measures).equals(wanted)
    assert outside.graph.bookmark() == written

    monkeypatch.setenv("UMLSIM_HOME", str(tmp_path / "stranger"))
    monkeypatch.delenv("UMLSIM_CORPORA")
    with umlsim.connect() as stranger, pytest.raises(umlsim.UmlsimError, match="UMLSIM_CORPORA"):
        stranger.taxonomy(mini.name).score(ids[1:], ids[:-1], "cer")


@pytest.mark.parametrize("version", DISTRIBUTIONS)
def test_a_wrong_password_is_one_line_without_it(version, servers, monkeypatch, tmp_path):
    use(running := servers(version), monkeypatch, tmp_path)
    monkeypatch.setenv("NEO4J_PASSWORD", "not the password")
    done = scenes.command_line("taxonomy", "list")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == (
        f"umlsim: Neo4j at {running.bolt_uri} refused the user or password. "
        "Check NEO4J_USERNAME and NEO4J_PASSWORD.\n"
    )


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_server_is_one_line(scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        uri = f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}"
        done = scenes.command_line("taxonomy", "list", "--uri", uri)
    assert done.returncode == 1
    assert done.stderr == f"umlsim: Neo4j at {uri} cannot be reached. Is it running there?\n"


def compose_config(**variables):
    if not (program := shutil.which("docker-compose")):
        missing("needs docker-compose on PATH")
    command = [program, "--file", COMPOSE, "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


def instruction(name):
    """The last of the Dockerfile's instructions of this name."""
    return re.findall(rf"^{name} (.*)", DOCKERFILE.read_text().replace("\\\n", ""), re.MULTILINE)[-1]


def test_the_compose_file_has_no_default_secret_and_no_public_port():
    for given, lacking in ("NEO4J_PASSWORD", "UMLSIM_TOKEN"), ("UMLSIM_TOKEN", "NEO4J_PASSWORD"):
        refused = compose_config(**{given: "something"})
        assert refused.returncode != 0
        assert f"Set {lacking}" in refused.stderr
    services = json.loads(compose_config(NEO4J_PASSWORD="password", UMLSIM_TOKEN="token").stdout)["services"]
    assert [port["host_ip"] for one in services.values() for port in one["ports"]] == ["127.0.0.1"] * 3
    assert [volume["type"] for one in services.values() for volume in one["volumes"]] == ["volume"] * 3
    assert services["umlsim"]["depends_on"]["neo4j"]["condition"] == "service_healthy"
    assert Path(services["umlsim"]["build"]["context"]) == ROOT


def test_the_image_is_made_of_files_that_exist_and_does_not_run_as_root():
    copies = re.findall(r"^COPY (?!--from)(.*) \S+$", DOCKERFILE.read_text(), re.MULTILINE)
    copied = set(" ".join(copies).split())
    assert copied == set(re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))
    assert [name for name in copied if not (ROOT / name).exists()] == []
    assert int(instruction("USER")) > 0


@pytest.mark.parametrize("outside", ["5.26"], indirect=True)
def test_the_entry_point_serves_with_the_compose_files_variables(outside, releases, monkeypatch, tmp_path):
    score = outside.load(releases / "old.obo", "base").similarity(A, B)
    token, port = "a long and random token", str(settings.free_ports(settings.ANY_PORTS)[0])
    config = json.loads(compose_config(NEO4J_PASSWORD=outside.graph.auth[1], UMLSIM_TOKEN=token).stdout)
    variables = config["services"]["umlsim"]["environment"] | {
        "UMLSIM_URI": outside.graph.uri,
        "UMLSIM_HOME": str(tmp_path / "volume"),
        "PATH": str(Path(sys.executable).parent),
    }

    def here(name):
        text = instruction(name).replace("0.0.0.0", "127.0.0.1").replace("8000", port)
        return json.loads(text[text.index("[") :])

    def get(path, **headers):
        with build_opener(ProxyHandler({})).open(
            Request(f"http://127.0.0.1:{port}{path}", None, headers)
        ) as reply:
            return json.load(reply)

    def is_healthy():
        return subprocess.run(here("HEALTHCHECK"), env=variables, capture_output=True).returncode == 0

    assert not is_healthy()
    with subprocess.Popen(here("ENTRYPOINT") + here("CMD"), env=variables) as container:
        try:
            deadline = time.monotonic() + 120
            while not is_healthy():
                assert container.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.2)
            path = f"/api/similarity?a={A}&b={B}"
            assert get(path, Authorization=f"Bearer {token}")["score"] == score
            with pytest.raises(HTTPError, match="401"):
                get(path)
        finally:
            container.terminate()

    monkeypatch.setenv("UMLSIM_BROWSER_URL", variables["UMLSIM_BROWSER_URL"])
    link = urlsplit(browser_link(outside.graph))
    assert (link.netloc, parse_qs(link.query)) == (
        "127.0.0.1:7474",
        {"dbms": ["bolt://neo4j@127.0.0.1:7687"]},
    )
