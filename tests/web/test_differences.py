from releases import write_both


def test_diff(api, db, tmp_path):
    old, new = write_both(tmp_path)
    db.load(old).score(["U:6"], ["U:7"], "path", store="organ paths")
    try:
        db.upgrade(new)
        concepts = api.get("/diff", params={"before": "organs"}).json()
        assert (concepts["before"], concepts["after"]) == ("organs 1", "organs 2")
        assert concepts["rows"][0] == {
            "id": "U:11",
            "change": "added",
            "before": None,
            "after": "lobe of lung",
        }
        [score] = api.get("/diff", params={"run": "organ paths", "k": 5}).json()["rows"]
        assert (score["before"], score["after"]) == (1 / 5, 1 / 3)
        refused = api.get("/diff", params={"before": "organs", "after": str(old)})
        assert refused.is_client_error
    finally:
        db.drop_vocabulary("organs", force=True)
