"""The routes that annotate documents and map vocabularies, and the explorer's text view."""

from playwright.sync_api import expect

from explorer_page import visit


def test_the_route(api, hp, tmp_path):
    def rows(documents, **options):
        return api.post("/annotate", json={"documents": documents, "taxonomy": "hp", **options}).json()[
            "rows"
        ]

    assert [(row["document"], row["name"], row["negated"]) for row in rows(["", "No ataxia."])] == [
        (1, "Ataxia", True)
    ]
    assert rows({"p1": "Her mother had ataxia."})[0]["family"]
    (tmp_path / "private.txt").write_text("seizures")
    assert "Seizure" not in [row["name"] for row in rows([str(tmp_path / "private.txt")])]
    too_long = api.post("/annotate", json={"documents": ["a" * 10_000_001]})
    assert (too_long.is_client_error, "limit is 10,000,000" in too_long.text) == (True, True)


def test_the_route_that_maps(api, db, hp, tmp_path):
    (tmp_path / "signs.obo").write_text("[Term]\nid: X:0\n[Term]\nid: X:1\nname: seizures\nis_a: X:0\n")
    db.load(tmp_path / "signs.obo", "signs")
    try:
        answer = api.post("/map", json={"from_vocabulary": "signs", "to_vocabulary": "hp"}).json()
    finally:
        db.drop_vocabulary("signs")
    assert [row["object_id"] for row in answer["rows"]] == ["HP:0001250"]
    assert answer["object"]["version"] == "2025-01-16"
    assert api.post("/map", json={"from_vocabulary": "hp", "to_vocabulary": "hp"}).is_client_error
    mistyped = {"from_vocabulary": "signs", "to_vocabulary": "hp", "min_confidence": True}
    assert api.post("/map", json=mistyped).status_code == 422


NOTE = "😀 <b>Hypoplasia of the radius and ulna.</b> No seizures.\nHer mother had ataxia."


def test_the_text_view(page, url, hp, tmp_path):
    visit(page, url, view="text", taxonomy="hp")
    page.get_by_label("Text", exact=True).fill(NOTE)
    page.get_by_role("button", name="Find concepts").click()
    marks = page.locator("#marked mark")
    expect(marks).to_have_text(["Hypoplasia of the radius", "and ulna", "seizures", "ataxia"])
    assert page.locator("#marked").text_content() == NOTE
    expect(page.locator("#mentions .flag")).to_have_text(["negated", "family"])
    assert "seizures" not in page.url

    page.get_by_role("button", name="Correct ataxia").click()
    page.keyboard.type("gait ataxia")
    page.get_by_role("option").filter(has_text="HP:0002066").click()
    page.get_by_role("button", name="Remove Hypoplasia of the radius and ulna").click()
    expect(page.locator("#mentions .link")).to_have_text(
        ["Hypoplasia of the radius", "Seizure", "Gait ataxia"]
    )

    marks.filter(has_text="seizures").click()
    page.get_by_label("Compare Gait ataxia").check()
    expect(page.locator("#text-comparison strong")).to_have_text(
        f"{hp.similarity('Seizure', 'Gait ataxia'):#.3g}"
    )
    page.screenshot(path=tmp_path / "text-view.png")
    page.get_by_role("button", name="See why").click()
    expect(page).to_have_title("Seizure and Gait ataxia · umlsim")
    page.go_back()
    expect(page.locator("#mentions .link").last).to_have_text("Gait ataxia")
