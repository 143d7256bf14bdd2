"""The explorer, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from awkward import AWKWARD, load_crowd
from explorer_page import node, visit


def test_from_typing_to_download_by_keyboard(page, url, shapes):
    visit(page, url)
    expect(page.locator("#a")).to_be_focused()
    for text, name in ("sqare", "Square"), ("golden rect", "Golden rectangle"):
        page.keyboard.insert_text(text)
        expect(page.locator(".suggestions [role=option]").first).to_contain_text(name)
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
    expect(node(page, "LCS")).to_have_attribute("data-id", "S:rectangle")
    expect(page.locator("#score")).to_have_text(f"{shapes.similarity('Square', 'Golden rectangle'):.3f}")
    expect(page.locator(".standing")).to_contain_text("of random pairs")
    expect(page.locator("[data-measure=wup]")).to_contain_text("0.800")
    expect(page.locator(".reasons")).to_contain_text("has no corpus")
    for format, start in ("SVG", b"<svg"), ("PNG", b"\x89PNG"), ("PDF", b"%PDF"):
        with page.expect_download() as download:
            page.get_by_label(f"Download {format}").press("Enter")
        assert download.value.suggested_filename == f"S_square-S_golden-lin.{format.lower()}"
        assert download.value.path().read_bytes().startswith(start)


def test_the_address_holds_the_state(page, url):
    visit(page, url, a="Square", b="Golden rectangle", measure="path")
    expect(page.locator("#score")).to_have_text("0.333")
    page.click("[data-measure=wup]")
    expect(page.locator(".working")).to_have_text("2 · 4 / (2 · 4 + 2)")
    page.click("#swap")
    expect(node(page, "A")).to_have_attribute("data-id", "S:golden")
    page.reload()
    expect(page.locator("#a")).to_have_value("Golden rectangle")
    expect(page.locator("#measure")).to_have_value("wup")
    page.go_back()
    page.go_back()
    expect(page.locator("#score")).to_have_text("0.333")
    expect(page.locator("#a")).to_have_value("Square")


def test_a_concepts_details_and_making_it_one_of_the_pair(page, url):
    visit(page, url, a="Square", b="Golden rectangle", measure="path")
    node(page, "A").click()
    panel = page.locator("#concept")
    for text in "Four right angles and equal sides.", "Regular quadrilateral", "Regular polygon":
        expect(panel).to_contain_text(text)
    expect(page.locator("#nearest li").first).to_have_text("Rectangle0.500")
    page.keyboard.press("Escape")
    expect(node(page, "A")).to_be_focused()
    page.keyboard.press("Enter")
    panel.get_by_role("button", name="Tile").first.click()
    expect(panel.locator("h2")).to_have_text("Tile")
    panel.get_by_text("Make it B").click()
    expect(node(page, "B LCS")).to_have_attribute("data-id", "S:tile")
    expect(panel).to_be_hidden()


def test_choosing_a_sense(page, url):
    visit(page, url, a="Diamond", b="Rectangle")
    expect(page.locator(".chip[aria-pressed=true]")).to_contain_text("under Quadrilateral")
    page.locator(".chip", has_text="S:gem").click()
    expect(node(page, "A")).to_have_attribute("data-id", "S:gem")


def test_the_sense_is_the_closest_by_the_chosen_measure(page, url, hp):
    why = hp.explain("ASD", "Seizure", "lesk")
    assert why.a.id not in {hp.explain("ASD", "Seizure", measure).a.id for measure in ("lin", "wup")}
    visit(page, url, a="ASD", b="Seizure", measure="lesk", taxonomy="hp")
    expect(node(page, "A")).to_have_attribute("data-id", why.a.id)
    expect(page.locator("#score")).to_have_text(f"{why.score:g}")


def test_choosing_a_taxonomy_and_an_example(page, url, golden):
    visit(page, url)
    page.select_option("#taxonomy", "both")
    expect(page.locator("#release")).to_contain_text("mini ")
    page.select_option("#measure", "res:ic=smooth")
    page.click("#example")
    expect(page.locator("#summary h2")).to_have_text("res ic=smooth")
    expect(page.locator(".node[data-roles^=A]")).to_have_attribute("data-id", re.compile(r"^C\d+$|ROOT"))


def test_pan_and_zoom(page, url):
    visit(page, url, a="Square", b="Tile")
    target = node(page, "A")
    fitted = target.bounding_box()
    page.click("#zoom-in")
    zoomed = target.bounding_box()
    assert zoomed["width"] == pytest.approx(1.25 * fitted["width"], rel=0.02)
    x, y = zoomed["x"] + 20, zoomed["y"] + 20
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 50, y, steps=5)
    page.mouse.up()
    assert target.bounding_box()["x"] == pytest.approx(zoomed["x"] + 50, abs=1)
    expect(page.locator("#concept")).to_be_hidden()
    page.locator("#picture").press("0")
    assert target.bounding_box() == pytest.approx(fitted, abs=1)


def test_a_crowd_of_ancestors_can_be_named(page, url, db, tmp_path):
    visit(page, url, a="C:a", b="C:b", taxonomy=load_crowd(db, tmp_path).name)
    dots = page.locator(".node:not(:has(text))")
    expect(dots.first).to_be_visible()
    page.get_by_label("Name every ancestor").check()
    expect(dots).to_have_count(0)


def test_a_retired_id_opens_its_successor_and_says_so(page, url, hp):
    visit(page, url, taxonomy=hp.name, concept="HP:0002279")
    expect(page.locator("#concept h2")).to_have_text("Seizure")
    expect(page.locator("#concept .note")).to_have_text("'HP:0002279' is retired, and stands for HP:0001250")


@pytest.mark.parametrize("id", AWKWARD)
def test_names_stay_text(page, url, api, id):
    visit(page, url, a=id, b="Square", concept=id)
    expect(page.locator("#concept h2")).to_have_text(AWKWARD[id])
    expect(page.locator("#a")).to_have_value(AWKWARD[id])
    expect(node(page, "A")).to_have_attribute("data-id", id)
    assert " ".join(node(page, "A").locator("text").all_text_contents()[1:-1]) == AWKWARD[id]
    page.click("#copy")
    expect(page.locator("#toast")).to_have_text("The query is copied.")
    why = api.get("/explain", params={"a": id, "b": "Square"}).json()
    assert page.evaluate("navigator.clipboard.readText()") == why["cypher"]
    page.fill("#b", AWKWARD[id])
    expect(page.locator(".suggestions [role=option] span").first).to_have_text(AWKWARD[id])


def test_errors_say_what_to_do(page, url):
    visit(page, url, a="Tile", b="Sqare")
    expect(page.locator(".trouble")).to_contain_text("'Sqare' is not in shapes")
    page.locator(".trouble").get_by_role("button", name="Square").click()
    expect(node(page, "B")).to_have_attribute("data-id", "S:square")
    page.context.set_offline(True)
    page.click("#swap")
    expect(page.locator(".trouble")).to_contain_text("The server does not answer")


def test_the_picture_does_not_wait_for_a_slow_measure(page, url):
    held = []
    page.route(re.compile(r"/api/.*measure=lesk"), lambda route: held.append(route))
    visit(page, url, a="Square", b="Rectangle", measure="lesk")
    expect(node(page, "B LCS")).to_be_visible()
    expect(page.locator("[data-measure=path]")).to_contain_text("0.500")
    expect(page.locator("#evidence")).to_contain_text("can take a minute")
    while held:
        held.pop().continue_()
    expect(page.locator(".shared")).to_contain_text("right angles")


def test_a_token_is_asked_for_once(page, guarded_url, token):
    visit(page, guarded_url, a="Square", b="Tile", measure="path")
    for given in "wrong", token:
        page.fill("#token", given)
        page.keyboard.press("Enter")
        if given != token:
            expect(page.locator("#token-hint")).to_contain_text("refused")
    expect(page.locator("#score")).to_have_text("0.500")
    page.reload()
    with page.expect_download() as download:
        page.get_by_label("Download SVG").click()
    assert b"S:square" in download.value.path().read_bytes()
