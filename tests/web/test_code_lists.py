"""The routes for code lists and relations, and the explorer's view that browses the hierarchy."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from awkward import AWKWARD
from explorer_page import node, visit


def column(response, name):
    return [row[name] for row in response.json()["rows"]]


def test_routes_give_what_the_client_does(api, shapes):
    below = api.get("/descendants", params={"concept": "Quadrilateral"})
    assert column(below, "id") == [concept.id for concept in shapes.descendants("Quadrilateral")]
    assert column(api.get("/children"), "name") == ["Diamond", "Polygon", "Tile"]
    expanded = api.post("/expand", json={"concepts": ["Tile", "?"], "similar": 0.5, "measure": "path"})
    assert column(expanded, "reason") == ["listed", "unknown", "descendant", "descendant", "similar"]
    rolled = api.post("/roll_up", json={"concepts": ["Square", None], "depth": 2})
    assert column(rolled, "category_name") == ["Polygon", "Tile", None]
    assert column(rolled, "position") == [0, 0, 1]
    assert api.post("/roll_up", json={"concepts": ["Square"]}).status_code == 422
    found = api.get("/connections", params={"a": "Square", "b": "S:equilateral", "svg": True}).json()
    assert [path["concepts"][1]["name"] for path in found["paths"]] == ["Regular polygon", "Tile"]
    assert found["svg"].startswith("<svg")
    around = api.get("/relations", params={"concept": "Tile"}).json()
    assert [(group["direction"], group["count"]) for group in around["groups"]][:2] == [
        ("outgoing", 1),
        ("incoming", 2),
    ]


def test_browsing_from_the_tree_the_picture_and_the_box(page, url):
    def in_tree(name):
        return page.locator("#tree").get_by_role("button", name=name, exact=True)

    visit(page, url)
    page.get_by_role("link", name="Browse").click()
    in_tree("Children of Polygon").click()
    expect(in_tree(AWKWARD["S:markup"])).to_be_visible()
    in_tree("Quadrilateral").click()
    expect(node(page, "main")).to_have_attribute("data-id", "S:quadrilateral")
    expect(page.locator("#at")).to_have_value("Quadrilateral")

    page.locator(".node[data-id='S:rectangle']").first.click()
    expect(page.locator("#tree [aria-current]")).to_have_text("Rectangle")
    expect(in_tree("Golden rectangle")).to_be_visible()
    expect(node(page, "main")).to_have_attribute("data-id", "S:rectangle")
    assert not Axe().run(page).response["violations"]
    node(page, "main").click()
    expect(page.locator("#concept")).to_contain_text("Four right angles.")
    in_tree("Children of Polygon").click()
    expect(in_tree("Rectangle")).to_have_count(0)

    page.fill("#at", "Sqare")
    page.get_by_role("button", name="Show").click()
    page.locator(".trouble").get_by_role("button", name="Square", exact=True).click()
    expect(node(page, "main")).to_have_attribute("data-id", "S:square")
    page.reload()
    expect(page.locator("#tree [aria-current]")).to_have_text("Square")
