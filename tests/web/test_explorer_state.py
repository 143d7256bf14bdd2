"""The explorer shows what the database holds now, also when answers are slow or fail."""

import re

import pytest
from playwright.sync_api import expect

from explorer_page import Held, compare, node, refuse, row, visit
from support import write_obo

PAIR = {"a": "Square", "b": "Golden rectangle", "measure": "path"}
CHILDREN = 230


def release(folder, version, parents, names=None):
    path = write_obo(folder / f"{version}.obo", parents, names)
    path.write_text(path.read_text().replace("\n", f"\ndata-version: {version}\n", 1))
    return path


def wait_until_idle(page):
    """While the page asks for measures that are being prepared, it finds a new release by itself."""
    expect(row(page, "path")).to_have_attribute("data-state", "ready")
    expect(page.locator("[data-state=waiting], [data-state=preparing]")).to_have_count(0)


@pytest.fixture(scope="module")
def wide(db, tmp_path_factory):
    """Another vocabulary, in which Square is only a synonym, with more children than fit in one answer."""
    parents = {"W:root": [], "W:block": ["W:root"], "W:tile": ["W:root"]}
    parents |= {f"W:{number:03}": ["W:block"] for number in range(CHILDREN)}
    names = {"W:block": 'Block\nsynonym: "Square" EXACT []', "W:tile": "Tile"}
    taxonomy = db.load(release(tmp_path_factory.mktemp("wide"), "v1", parents, names), "wide")
    taxonomy.add_ic("counted", {"W:000": 1, "W:tile": 3})
    yield taxonomy
    db.drop_vocabulary("wide", force=True)


def test_a_new_a_replaced_and_a_dropped_taxonomy(page, url, db, tmp_path):
    visit(page, url, **PAIR)
    expect(page.locator("#score")).to_have_text("0.333")
    db.load(release(tmp_path, "one", {"R:0": [], "R:1": ["R:0"], "R:2": ["R:0"]}), "moving")
    page.focus("#taxonomy")
    expect(page.locator("#taxonomy option", has_text="moving")).to_be_attached()
    visit(page, url, a="R:1", b="R:2", measure="path", taxonomy="moving")
    expect(page.locator("#score")).to_have_text("0.333")
    expect(page.locator("#release")).to_contain_text("moving one")

    wait_until_idle(page)
    db.load(release(tmp_path, "two", {"R:0": [], "R:1": ["R:0"], "R:2": ["R:1"]}), "moving", replace=True)
    compare(page)
    expect(page.locator("#score")).to_have_text("0.500")
    expect(row(page, "path")).to_contain_text("0.500")
    expect(page.locator("#release")).to_contain_text("moving two")
    expect(page.locator("#notice")).to_contain_text("now holds moving two, in place of moving one")

    # A download is never of another release than the page.
    downloads = []
    page.on("download", downloads.append)
    wait_until_idle(page)
    db.load(release(tmp_path, "three", {"R:0": [], "R:1": ["R:0"], "R:2": ["R:0"]}), "moving", replace=True)
    page.get_by_label("Download SVG").click()
    expect(page.locator("#toast")).to_contain_text("changed meanwhile")
    expect(page.locator("#score")).to_have_text("0.333")
    assert not downloads

    wait_until_idle(page)
    db.drop_vocabulary("moving")
    compare(page)
    expect(page.locator(".trouble:visible")).to_contain_text("no taxonomy moving")
    expect(page.locator("#score")).to_be_hidden()


def test_the_click_that_returns_to_the_page_leaves_the_news_of_a_release(page, url, db, tmp_path):
    parents = {"R:0": [], "R:1": ["R:0"], "R:2": ["R:0"]}
    db.load(release(tmp_path, "one", parents), "returning")
    try:
        visit(page, url, a="R:1", b="R:2", measure="path", taxonomy="returning")
        expect(page.locator("#score")).to_have_text("0.333")
        wait_until_idle(page)
        db.load(release(tmp_path, "two", parents), "returning", replace=True)
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(page.locator("#notice")).to_contain_text("now holds returning two")
        compare(page)
        assert "now holds returning two" in page.locator("#notice").text_content()
        compare(page)
        expect(page.locator("#notice")).to_have_text("")
    finally:
        db.drop_vocabulary("returning")


def test_every_stored_run_is_counted_paged_and_closest_first(page, url, wide):
    children = [f"W:{number:03}" for number in range(CHILDREN)]
    wide.score(["W:000"] * CHILDREN, children, ["path", "wup"], store="many")
    wide.score(["W:000"] * 2, ["W:tile", "W:block"], "jcn:distance", store="later")
    visit(page, url, taxonomy="wide", concept="W:000")
    later = page.locator("#concept section", has_text="later · jcn:distance (2)")
    expect(later.locator("li button")).to_have_text(["Block", "Tile"])
    many = page.locator("#concept section", has_text=f"many · wup ({CHILDREN})")
    many.locator("summary").click()
    many.get_by_text(f"these are 200 of {CHILDREN}").click()
    expect(many.locator("li:visible")).to_have_count(CHILDREN)
    assert len(set(many.locator("li button").all_text_contents())) == CHILDREN


@pytest.mark.parametrize("given", ["Square", "S:square"])
def test_another_taxonomy_and_back_is_the_same_pair(page, url, wide, given):
    visit(page, url, a=given, b="Tile", measure="path")
    expect(node(page, "A")).to_have_attribute("data-id", "S:square")
    page.select_option("#taxonomy", "wide")
    expect(page.locator("#senses")).to_have_text("“Square” is Block (W:block) in wide.")
    expect(node(page, "A")).to_have_attribute("data-id", "W:block")
    page.select_option("#taxonomy", "shapes")
    expect(node(page, "A")).to_have_attribute("data-id", "S:square")


def test_the_panel_gives_the_measures_ic_which_another_taxonomy_lacks(page, url, wide):
    visit(page, url, a="Block", b="Tile", measure="lin:ic=counted", taxonomy="wide", concept="W:block")
    expect(page.locator("#concept")).to_contain_text(
        f"IC {wide.similarity('Block', 'Block', 'res:ic=counted'):.3g} (counted)"
    )
    page.fill("#a", "Square")
    page.select_option("#taxonomy", "shapes")
    expect(page.locator("#notice")).to_contain_text("the measure is now lin")
    expect(page.locator("#summary h2")).to_have_text("lin ic=sanchez")
    visit(page, url, a="Square", b="Tile", measure="lin:ic=counted")
    page.get_by_text("Use lin instead").click()
    expect(page.locator("#summary h2")).to_have_text("lin ic=sanchez")


def test_the_address_names_the_taxonomy(page, url):
    visit(page, url, name_all="false")
    page.click("#example")
    expect(node(page, "A").or_(node(page, "A LCS")).or_(node(page, "A B LCS"))).to_be_visible()
    expect(page).to_have_url(re.compile("taxonomy=shapes"))
    expect(page.locator("#name-all")).not_to_be_checked()


def test_a_row_keeps_its_sense_and_the_other_senses_stay_on_offer(page, url, shapes):
    visit(page, url, a="Diamond", b="Square", measure="wup")
    page.locator(".chip", has_text="S:gem").click()
    expect(page.locator(".chip[aria-pressed=true]")).to_contain_text("S:gem")
    row(page, "path").click()
    expect(page.locator("#score")).to_have_text(f"{shapes.similarity('S:gem', 'Square', 'path'):.3f}")
    page.locator(".chip", has_text="S:rhombus").click()
    expect(node(page, "A")).to_have_attribute("data-id", "S:rhombus")


def test_a_row_gives_the_score_that_it_showed(page, url, shapes):
    measures = ["res", "path", "wup", "lin", "cmatch", "batet", "sanchez"]
    senses = {shapes.explain("Diamond", "Equilateral triangle", one).a.id: one for one in measures}
    first, second = senses["S:gem"], senses["S:rhombus"]
    visit(page, url, a="Diamond", b="Equilateral triangle", measure=first)
    expect(row(page, second)).to_have_attribute("data-state", "ready")
    shown = row(page, second).locator("b").text_content()
    row(page, second).click()
    expect(page.locator("#summary h2")).to_contain_text(second)
    expect(page.locator("#score")).to_have_text(shown)
    expect(node(page, "A")).to_have_attribute("data-id", "S:gem")


def test_free_text(page, url):
    visit(page, url, a="four equal angles", b="Rectangle", measure="embedding")
    expect(row(page, "embedding")).to_have_attribute("data-state", "ready")
    expect(row(page, "path")).to_contain_text("—")
    row(page, "path").click(force=True)
    expect(page.locator("#measure")).to_have_value("embedding")
    page.fill("#b", "qqq zzz")
    compare(page)
    expect(page.locator(".trouble")).to_contain_text("“qqq zzz” names no concept, and embedding knows none")
    page.fill("#b", "Tlie")
    compare(page)
    page.locator(".view").get_by_role("button", name="Tile").click()
    expect(page.locator("#b")).to_have_value("Tile")
    expect(page.locator("#a")).to_have_value("four equal angles")


def test_nothing_acts_on_the_last_pair_while_the_next_is_on_its_way(page, url):
    visit(page, url, **PAIR, concept="S:square")
    expect(page.get_by_text("Make it A")).to_be_visible()
    expect(page.locator("#copy")).to_be_enabled()
    held = Held(page, "(explain|concept)")
    page.locator("#concept").get_by_role("button", name="Tile").first.click()
    expect(page.locator("#concept h2")).to_have_text("Loading…")
    expect(page.get_by_text("Make it A")).to_have_count(0)
    page.fill("#b", "Tile")
    compare(page)
    for button in page.get_by_label("Download SVG"), page.locator("#copy"), page.locator("#browser"):
        expect(button).to_be_disabled()
    expect(page.locator("#score")).to_have_text("")
    held.release()
    expect(page.locator("#score")).to_have_text("0.500")
    expect(page.locator("#copy")).to_be_enabled()


def test_an_answer_that_is_no_longer_wanted_is_cancelled(page, url):
    held = Held(page, "explain.*measure=wup")
    visit(page, url, **PAIR | {"measure": "wup"})
    held.wait()
    with page.expect_event("requestfailed", lambda request: "measure=wup" in request.url):
        page.select_option("#measure", "path")
    expect(page.locator("#score")).to_have_text("0.333")


def test_it_says_that_neo4j_is_starting_and_carries_on(page, url):
    visit(page, url, **PAIR)
    expect(page.locator("#score")).to_have_text("0.333")
    refuse(page, "", "Neo4j is starting.", {"Retry-After": "1"})
    row(page, "wup").click()
    expect(page.locator("#notice")).to_have_text("Neo4j is starting.")
    page.unroute_all()
    expect(page.locator("#score")).to_have_text("0.800")
    expect(page.locator("#notice")).to_have_text("")


@pytest.mark.parametrize("route", ["", "measures", "senses", "explain", "standings"])
def test_compare_recovers_from_any_failure(page, url, route):
    refuse(page, route, "Neo4j does not answer.")
    visit(page, url, **PAIR)
    expect(page.locator("main")).to_contain_text("Neo4j does not answer.")
    page.unroute_all()
    compare(page)
    expect(page.locator("#score")).to_have_text("0.333")
    expect(row(page, "wup")).to_contain_text("0.800")


def test_compare_recovers_from_a_dismissed_token_dialog(page, guarded_url, token):
    visit(page, guarded_url, **PAIR)
    page.click("#token")
    page.keyboard.press("Escape")
    expect(page.locator(".trouble")).to_contain_text("needs its token")
    compare(page)
    page.fill("#token", token)
    page.keyboard.press("Enter")
    expect(page.locator("#score")).to_have_text("0.333")


def test_the_link_to_browser_is_the_one_of_now(page, url):
    visit(page, url, **PAIR)
    expect(page.locator("#browser")).to_be_enabled()
    moved = f"{url}/static/icon.svg"
    page.route(
        re.compile("/api/explain"),
        lambda route: route.fulfill(response=route.fetch(), json={"browser": moved}),
    )
    with page.expect_popup() as popup:
        page.click("#browser")
    expect(popup.value).to_have_url(moved)


def test_a_view_is_one_file_and_one_line(page, url):
    engine = """
        import { ask } from "../core/answers.js";
        import { el, fill } from "../core/dom.js";
        import { state } from "../core/state.js";
        import { conceptLink } from "../parts/concept-panel.js";
        export default class {
          static title = "Above";
          element = el("div", { id: "above" });
          draw() {
            fill(this.element, ask("ancestors", { concept: state.choices.b }).value?.rows.map(conceptLink));
          }
        }"""
    for name, body in ("index", 'export default ["pair", "above"];'), ("above", engine):
        page.route(
            f"**/views/{name}.js",
            lambda route, _, body=body: route.fulfill(body=body, content_type="text/javascript"),
        )
    visit(page, url, a="Square", b="Tile", measure="path")
    page.get_by_role("link", name="Above").click()
    expect(page.locator("#above button")).to_have_text(["Tile", "Shape"])
    page.locator("#above button").last.click()
    expect(page.locator("#concept h2")).to_have_text("Shape")
    page.get_by_role("link", name="Pair").click()
    expect(page.locator("#score")).to_have_text("0.500")
