"""The route that annotates documents."""


def test_the_route(api, hp, tmp_path):
    def rows(documents, **options):
        return api.post("/annotate", json={"documents": documents, "taxonomy": "hp", **options}).json()[
            "rows"
        ]

    assert [(row["document"], row["name"], row["negated"]) for row in rows(["", "No ataxia."])] == [
        (1, "Ataxia", True)
    ]
    assert rows({"p1": "Her mother had ataxia."}, all_flags=True)[0]["family"]
    (tmp_path / "private.txt").write_text("seizures")
    assert "Seizure" not in [row["name"] for row in rows([str(tmp_path / "private.txt")])]
    too_long = api.post("/annotate", json={"documents": ["a" * 10_000_001]})
    assert (too_long.is_client_error, "limit is 10,000,000" in too_long.text) == (True, True)


def test_the_route_that_maps(api, db, hp, tmp_path):
    (tmp_path / "signs.obo").write_text("[Term]\nid: X:1\nname: seizures\n")
    db.load(tmp_path / "signs.obo", "signs")
    try:
        answer = api.post("/map", json={"subject": "signs", "object": "hp"}).json()
    finally:
        db.drop_vocabulary("signs")
    assert [row["object_id"] for row in answer["rows"]] == ["HP:0001250"]
    assert answer["object"]["version"] == "2025-01-16"
    assert api.post("/map", json={"subject": "hp", "object": "hp"}).is_client_error
