def test_link(api):
    body = {"texts": ["no sqare", None, "box"], "corrections": {"box": "S:square"}}
    rows = api.post("/link", json=body).json()["rows"]
    assert [(row["id"], row["negated"]) for row in rows] == [
        ("S:square", True),
        (None, False),
        ("S:square", False),
    ]


def test_link_takes_no_path(api):
    assert api.post("/link", json={"texts": ["box"], "corrections": "corrections.csv"}).status_code == 422
