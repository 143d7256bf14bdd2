"""Collections over HTTP, and the explorer's view of a patient."""

import json

import pytest
from playwright.sync_api import expect

from explorer_page import visit

KINDS = {"even": ["S:square", "S:rectangle"], "<b>golden</b>": ["S:golden"]}


@pytest.fixture(scope="module")
def kinds(shapes):
    shapes.add_sets("kinds", KINDS)
    yield "kinds"
    shapes.drop("sets", "kinds")


def test_http_takes_a_collection_by_name_and_never_a_path(api, shapes, kinds, tmp_path):
    def rank(query, sets):
        return api.post("/rank_sets", json={"query": query, "sets": sets, "combine": "likelihood"})

    for query in ["Square"], {"one": ["Square"], "two": ["Golden rectangle"]}, "even", kinds:
        wanted = shapes.rank_sets(query, kinds, combine="likelihood")
        assert rank(query, kinds).json()["rows"] == wanted.to_dict("records")
    members = api.get("/members", params={"collection": kinds, "set": "even"}).json()["rows"]
    assert {row["id"] for row in members} == set(KINDS["even"])
    (file := tmp_path / "sets.csv").write_text("set,concept\none,Square\n")
    assert rank(["Square"], str(file)).status_code == rank(str(file), kinds).status_code == 404
    assert api.get("/members", params={"collection": str(file)}).status_code == 404


def test_from_signs_to_a_ranking_and_its_reasons(page, url, kinds, tmp_path):
    visit(page, url, view="patient", collection=kinds)
    expect(page.locator("#sign")).to_be_focused()
    page.keyboard.insert_text("Golden rectangle")
    page.keyboard.press("Enter")
    expect(page.locator("#ranked button").first).to_contain_text("<b>golden</b>")
    expect(page.locator("#why [data-id='S:golden']")).to_contain_text("the same")
    page.locator("#ranked button").nth(1).click()
    expect(page.locator("#why h2")).to_have_text("even")
    expect(page.locator("#why [data-id='S:golden'] td").nth(1)).to_have_text("Rectangle")
    assert "olden" not in page.url

    features = [{"type": {"id": "S:square"}}, {"type": {"id": "S:golden"}, "excluded": True}]
    packet = json.dumps({"id": "p", "phenotypicFeatures": [*features, {"type": {"id": "S:none"}}]})
    dropped = page.evaluate_handle(
        "(text) => { const data = new DataTransfer(); data.items.add(new File([text], 'p')); return data; }",
        packet,
    )
    page.dispatch_event("#ranked", "drop", {"dataTransfer": dropped})
    chips = ["Square ×", "Golden rectangle (excluded: not used) ×", "S:none (unknown: not used) ×"]
    expect(page.locator("#signs .chip")).to_have_text(chips)
    expect(page.locator("#ranked button").first).to_contain_text("even")

    (damaged := tmp_path / "cut.json").write_text(packet[:-9])
    page.set_input_files("#patient-file", damaged)
    expect(page.locator("#toast")).to_have_text("cut.json: the JSON is cut short or damaged.")
    page.get_by_label("Remove Square").click()
    expect(page.get_by_role("heading", name="Nothing can be ranked")).to_be_visible()
