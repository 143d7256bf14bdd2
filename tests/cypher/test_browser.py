"""The real Neo4j Browser, in headless Chromium."""

import re
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from chromium import chromium_browser
from support import write_obo
from umlsim.cli import app
from umlsim_common.errors import InputError
from umlsim_cypher.browser import browser_link
from umlsim_cypher.browser.saved import saved_queries

PATIENCE_MS = 90_000


@pytest.fixture(scope="module")
def chromium():
    with chromium_browser() as browser:
        yield browser


@pytest.fixture
def log_in(chromium, db):
    """Opens a link and logs in. A request to any other host must be one that the security policy stopped."""
    page, asked, stopped = chromium.new_page(viewport={"width": 1400, "height": 1000}), [], []
    page.set_default_timeout(PATIENCE_MS)
    page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
    page.on("request", lambda request: asked.append(request.url))
    page.on("websocket", lambda socket: asked.append(socket.url))
    page.on("requestfailed", lambda request: request.failure == "csp" and stopped.append(request.url))

    def at(link):
        page.goto(link)
        expect(page.get_by_test_id("username")).to_have_value("neo4j", timeout=PATIENCE_MS)
        page.get_by_test_id("password").fill(db.graph.auth[1])
        page.get_by_test_id("connect").click()
        page.get_by_text("How alike are two concepts").wait_for()
        return page

    yield at
    page.close()
    assert {urlsplit(url).hostname for url in asked if url not in stopped} - {None} == {"127.0.0.1"}


def run_editor(page):
    """Returns the frame that the command makes."""
    frames = page.get_by_test_id("frame")
    before = frames.count()
    page.get_by_test_id("editor-Run").first.click()
    expect(frames).to_have_count(before + 1, timeout=PATIENCE_MS)
    return frames.first


def captions(frame):
    frame.locator("g.node text").first.wait_for()
    return {
        " ".join(" ".join(node.locator("text.caption").all_text_contents()).split())
        for node in frame.locator("g.node").all()
    }


def roles(frame):
    """The tag and the colour of each marked node, by its caption."""
    frame.locator(".umlsim-role").first.wait_for()
    return {
        " ".join(" ".join(node.locator("text.caption").all_text_contents()).split()): (
            node.locator(".umlsim-role").text_content(),
            node.locator("circle.b-outline").evaluate("circle => getComputedStyle(circle).fill"),
        )
        for node in frame.locator("g.node:has(.umlsim-role)").all()
    }


def test_the_guide_runs_each_saved_query_and_draws_the_lcs(log_in, db, hp):
    page = log_in(browser_link(db.graph))
    guide = page.get_by_test_id("frame").filter(has_text="umlsim/guide.html")
    expect(page.get_by_test_id("frame").first).to_contain_text("How alike are two concepts")
    guide.locator("pre.runnable").click(position={"x": 200, "y": 15})
    expect(run_editor(page)).to_contain_text("Successfully set your parameters", timeout=PATIENCE_MS)
    for saved in saved_queries():
        guide.get_by_test_id("nextSlide").first.click()
        expect(guide.locator("h3")).to_have_text(saved.title)
        expect(guide.locator(".col-sm-3")).not_to_contain_text("`")
        guide.locator("pre.runnable").click(position={"x": 200, "y": 15})
        frame = run_editor(page)
        if saved.name == "lcs_picture":
            assert captions(frame) == {concept.name for concept in hp.path("HP:0001658", "HP:0001681")}
            expect(frame.locator("g.relationship")).to_have_count(3)  # and no RELATED_TO beside them
            assert frame.locator("g.node circle.b-outline").first.get_attribute("fill") == "#D7E8F7"
            assert roles(frame) == {
                "Myocardial infarction": ("A", "rgb(31, 95, 191)"),
                "Angina pectoris": ("B", "rgb(180, 80, 10)"),
                hp.lcs("HP:0001658", "HP:0001681")[0].name: ("LCS", "rgb(23, 105, 74)"),
            }
        elif saved.name == "connections":
            tags = {name: tag for name, (tag, _) in roles(frame).items()}
            assert tags == {"Myocardial infarction": "A", "Angina pectoris": "B"}
            assert set(frame.locator("g.relationship text").all_text_contents()) == {"isa"}
        else:
            expect(frame).to_contain_text(re.compile("Started streaming|no records"), timeout=PATIENCE_MS)


def test_the_command_links_to_a_pair_whatever_their_ids_hold(log_in, db, tmp_path):
    a, b = "X:a&b#c%26+'", 'X:"$a;<i>'
    names = {"X:top": "Top", a: "<b>Left</b>", b: "Right"}
    db.load(write_obo(tmp_path / "odd.obo", {"X:top": [], a: ["X:top"], b: ["X:top"]}, names), "odd-ids")
    try:
        result = CliRunner().invoke(app, ["browser", names[a], "right", "-t", "odd-ids", "--no-open"])
        assert str(db.graph.managed.password_file) in result.stderr
        assert db.graph.auth[1] not in result.output
        frame = run_editor(log_in(result.stdout.strip()))
        assert captions(frame) == set(names.values())
        tags = {name: tag for name, (tag, _) in roles(frame).items()}
        assert tags == {names[a]: "A", names[b]: "B", "Top": "LCS"}
    finally:
        db.drop_vocabulary("odd-ids")


def test_a_stored_edge_shows_its_score(log_in, db, tmp_path):
    parents = {"E:top": [], "E:middle": ["E:top"], "E:b": ["E:top"]}
    taxonomy = db.load(write_obo(tmp_path / "edges.obo", parents), "edges")
    try:
        taxonomy.score(["E:middle"], ["E:b"], "path", store="captioned")
        query = "MATCH p = ()-[:SIMILAR_TO {run: 'captioned'}]->() RETURN p"
        frame = run_editor(log_in(browser_link(db.graph, query)))
        expect(frame.locator("g.relationship text")).to_have_text("path 0.333", timeout=PATIENCE_MS)
        assert frame.locator(".umlsim-role").count() == 0
    finally:
        db.drop_vocabulary("edges", force=True)


DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    const main = document.querySelector('[data-testid=main]');
    main.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}));
}"""


def test_browser_imports_the_exported_files(log_in, db, tmp_path):
    assert CliRunner().invoke(app, ["browser", "--export", str(tmp_path / "new")]).exit_code == 0
    page = log_in(browser_link(db.graph))
    style = page.get_by_test_id("frame").filter(has=page.get_by_test_id("styleResetButton")).first
    expect(style).to_contain_text("#D7E8F7")
    style.get_by_test_id("styleResetButton").click()
    expect(style).not_to_contain_text("#D7E8F7", timeout=PATIENCE_MS)
    page.evaluate(DROP, ["umlsim.grass", list((tmp_path / "new" / "umlsim.grass").read_bytes())])
    expect(style).to_contain_text("#D7E8F7", timeout=PATIENCE_MS)
    page.evaluate(DROP, ["umlsim-queries.zip", list((tmp_path / "new" / "umlsim-queries.zip").read_bytes())])
    page.get_by_test_id("navigationFavorites").click()
    page.get_by_test_id("expandFolder-umlsim").click()
    for saved in saved_queries():
        page.get_by_test_id(f"scriptTitle-{saved.title}").wait_for()


def test_one_concept_is_not_a_pair():
    assert isinstance(CliRunner().invoke(app, ["browser", "seizure"]).exception, InputError)


@pytest.mark.parametrize(
    ("uri", "address"),
    [
        ("neo4j://db.example:7687", "http://db.example:7474/browser/"),
        ("bolt+s://[::1]:7687", "https://[::1]:7473/browser/"),
        ("neo4j+s://a1b2.databases.neo4j.io", "https://a1b2.databases.neo4j.io/browser/"),
    ],
)
def test_an_outside_servers_link_has_its_user_and_no_password(uri, address):
    link = browser_link(SimpleNamespace(uri=uri, auth=("ann", "secret"), database="terms", managed=None))
    assert link.startswith(f"{address}?dbms=")
    assert ("ann%40" in link, "db=terms" in link, "secret" in link) == (True, True, False)
