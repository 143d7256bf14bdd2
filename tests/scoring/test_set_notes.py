"""What results about sets say of themselves."""

import pytest


@pytest.mark.parametrize("combine", ["likelihood", "bma"])
def test_a_ranking_makes_each_remark_once(hp, combine):
    patients = {"one": ["Myopia", "HP:9999998"], "two": ["Ataxia", "HP:9999998", "HP:9999999"]}
    ranked = hp.rank_sets(patients, {"eye": ["Astigmatism"]}, combine=combine)
    assert ranked.attrs["notes"] == ["'HP:9999998' is not in hp", "'HP:9999999' is not in hp"]


def test_streamed_pairs_of_sets_name_their_release(hp):
    (part,) = hp.stream_sets({"one": ["Myopia"], "two": ["Seizure"]})
    assert part.attrs == hp.provenance("lin") | {"combine": "bma"}
