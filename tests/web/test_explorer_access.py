"""The explorer by keyboard, on a phone, for a screen reader, and in Firefox."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from playwright.sync_api import expect

from explorer_page import Held, node, row, visit
from firefox import firefox

PAIR = {"a": "Square", "b": "Golden rectangle", "measure": "path"}


@pytest.mark.parametrize("key", ["Tab", "Enter"])
@pytest.mark.parametrize("hurried", [False, True])
def test_a_suggestion_is_taken_even_before_it_has_come(page, url, key, hurried):
    held = Held(page, "(overview|find)")
    visit(page, url)
    expect(page.locator("#a")).to_be_focused()
    page.keyboard.type("sqare")
    if not hurried:
        held.release()
        expect(page.get_by_role("option", name="S:square")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press(key)
    held.release()
    expect(page.locator("#a")).to_have_value("Square")
    expect(page.locator("#b")).to_be_focused()


def test_the_measure_menu_keeps_the_focus(page, url):
    visit(page, url)
    expect(page.locator("#example")).to_be_visible()
    page.locator("#measure").press_sequentially("wup")
    expect(page).to_have_url(f"{url}/?taxonomy=shapes&measure=wup")
    expect(page.locator("#measure")).to_be_focused()


def test_a_draft_outlives_a_click_and_a_swap_shows_names(page, url):
    visit(page, url, **PAIR | {"a": "S:square"})
    expect(page.locator("#a")).to_have_value("Square")
    page.fill("#b", "Til")
    row(page, "wup").click()
    expect(page.locator("#score")).to_have_text("0.800")
    node(page, "A").click()
    expect(page.locator("#concept h2")).to_have_text("Square")
    expect(page.locator("#b")).to_have_value("Til")
    page.fill("#b", "")
    page.click("#swap")
    expect(page.locator("#b")).to_have_value("Square")
    expect(page.locator("#a")).to_have_value("")


def test_a_score_short_of_one_does_not_show_as_one(page, url):
    visit(page, url)
    script = "async (values) => values.map((await import('./static/core/dom.js')).number)"
    assert page.evaluate(script, [0.99988, 0.999999, 0.5, 1]) == ["0.9999", ">0.9999", "0.500", "1"]


@pytest.mark.parametrize("width", [320, 390, 1280])
def test_rows_stay_put_and_the_score_in_view(page, url, width):
    page.set_viewport_size({"width": width, "height": 640})
    visit(page, url, a="S:markup", b="Diamond", measure="path")
    expect(page.locator("button.score:not([data-state=ready], [hidden])")).to_have_count(0)
    expect(page.locator("#score")).to_be_in_viewport()
    for measure in "lin", "lesk":
        row(page, measure).scroll_into_view_if_needed()
        before = row(page, measure).bounding_box()
        row(page, measure).click()
        expect(page.locator("#summary h2")).to_contain_text(measure)
        expect(page.get_by_label("Download SVG")).to_be_enabled()
        assert row(page, measure).bounding_box() == pytest.approx(before, abs=1)
        expect(page.locator("#score")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_swipe_on_the_picture_scrolls_the_page(browser, url):
    with browser.new_context(viewport={"width": 390, "height": 700}, has_touch=True) as context:
        page = context.new_page()
        visit(page, url, **PAIR)
        expect(row(page, "wup")).to_contain_text("0.800")
        expect(node(page, "A")).to_be_visible()
        touch = context.new_cdp_session(page)
        top = page.locator("#picture").bounding_box()["y"]
        for kind, down in ("touchStart", 150), ("touchMove", 100), ("touchMove", 20):
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 100, "y": top + down}]}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(page.locator("h1")).not_to_be_in_viewport()


@pytest.mark.parametrize(
    ("width", "choices", "typed", "ready"),
    [
        (1280, {}, "rect", "[role=option]"),
        (1280, {}, "qqq", "p.suggestions:not(:empty)"),
        (1280, PAIR | {"concept": "S:polygon"}, "", "#nearest li"),
        (1280, PAIR | {"a": "Sqare"}, "", ".trouble"),
        (320, {"a": "Diamond", "b": "Square"}, "", ".standing p"),
    ],
)
def test_axe_finds_nothing_serious(page, url, width, choices, typed, ready):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, url, **choices)
    expect(page.locator("#release")).to_contain_text("shapes")
    page.keyboard.type(typed)
    expect(page.locator(ready).first).to_be_visible()
    violations = Axe().run(page).response["violations"]
    assert [one for one in violations if one["impact"] in ("serious", "critical")] == []


def test_suggestions_and_downloads_in_firefox(url, tmp_path):
    with firefox(tmp_path) as browser:
        wait = Wait(browser, timeout=60)

        def find(selector):
            return wait.until(lambda _: browser.find_elements(By.CSS_SELECTOR, selector))[0]

        browser.navigate(f"{url}/?measure=path")
        find("#example")
        for side, text, id in ("a", "sqare", "S:square"), ("b", "golden rect", "S:golden"):
            find(f"#{side}").send_keys(text)
            wait.until(lambda _, side=side, id=id: id in find(f"#{side}-suggestions").text)
            find(f"#{side}").send_keys(Keys.ARROW_DOWN, Keys.ENTER)
        wait.until(
            lambda _: (
                browser.execute_script("return document.querySelector('#score')?.textContent") == "0.333"
            )
        )
        for format, start in ("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF"):
            find(f"[aria-label='Download {format.upper()}']").click()
            file = tmp_path / "downloads" / f"S_square-S_golden-path.{format}"
            wait.until(
                lambda _, file=file, start=start: file.exists() and file.read_bytes().startswith(start)
            )
