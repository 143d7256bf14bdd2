"""Groups, their representatives, and the heat map."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, is_valid_linkage
from scipy.spatial.distance import pdist, squareform

import umlsim
from umlsim.explanation.heat_map import HeatMap
from umlsim.scoring.clustering import Cut, cluster

pytestmark = pytest.mark.filterwarnings("ignore::umlsim.ScoreWarning")
EYE = ["High myopia", "Myopia", "Mild myopia"]
BRAIN = ["Seizure", "Focal-onset seizure"]


def blobs(seed, count, each):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.arange(count), each))
    return squareform(pdist(10 * np.eye(count)[labels] + rng.normal(0, 0.3, (len(labels), count)))), labels


@pytest.mark.parametrize(("count", "each"), [(2, 3), (5, 8), (3, 400), (23, 20)])
def test_plain_groups_are_found_unasked(count, each):
    distances, labels = blobs(count, count, each)
    tree = cluster(distances, -1, Cut())
    assert len(set(zip(tree.groups, labels, strict=True))) == tree.groups.max() == count


@pytest.mark.parametrize("linkage", ["average", "complete", "single"])
def test_a_cut_at_a_score_is_scipys(linkage):
    distances, _ = blobs(0, 4, 10)
    tree = cluster(1 - distances / 20, 1, Cut(above=0.97, linkage=linkage))
    wanted = fcluster(tree.linkage, 0.03, "distance")
    assert len(set(zip(tree.groups, wanted, strict=True))) == tree.groups.max() == wanted.max() > 4


def test_the_wanted_number_of_groups_is_met_despite_ties():
    assert [cluster(np.eye(5), 1, Cut(groups=n)).groups.max() for n in range(1, 6)] == [1, 2, 3, 4, 5]


def test_a_deep_tree_is_drawn():
    distances = squareform(pdist(np.arange(1_200.0)[:, None] ** 2))
    tree = cluster(distances, -1, Cut(groups=3, linkage="single"))
    assert HeatMap(distances, -1, tree, ["$x_"] * 1_200).draw("svg", "title", "scale").count(b"$x_") >= 1


def test_concepts_keep_their_rows(hp):
    given = pd.Series([*BRAIN, "no such sign", *EYE, "HP:0001250"], index=list("abcdefg"))
    found = hp.cluster(given)
    assert found.groups["group"].fillna(0).to_dict() == dict(
        zip("abcdefg", [2, 2, 0, 1, 1, 1, 2], strict=True)
    )
    assert "no such sign" in found.groups["note"]["c"]
    assert found.representatives[["size", "name"]].to_numpy().tolist() == [[3, "Myopia"], [2, "Seizure"]]
    assert is_valid_linkage(found.linkage)
    np.testing.assert_array_equal(found.distances, 1 - found.matrix)
    assert b"High myopia" in found.draw()


@pytest.mark.parametrize(
    "p_values",
    [
        [0.5, 0.1, 0.01, 0.2, None],
        {"Focal-onset seizure": 0.1, "HP:0011003": 0},
        {"Focal-onset seizure": 0.1, "high MYOPIA": 0},
    ],
)
def test_the_least_p_value_represents_its_group(hp, p_values):
    found = hp.cluster([*BRAIN, *EYE], p_values=p_values)
    assert found.representatives["name"].tolist() == ["High myopia", "Focal-onset seizure"]


def test_a_series_of_p_values_goes_by_its_labels(hp):
    table = pd.DataFrame({"term": [*BRAIN, *EYE], "p": pd.array([0.5, 0.1, 0.01, 0.2, None], "Float64")})
    found = hp.cluster(table["term"], p_values=table["p"].sort_values())
    assert found.representatives["name"].tolist() == ["High myopia", "Focal-onset seizure"]


@pytest.mark.parametrize("measure", ["wang", "res", "jcn:distance"])
def test_sets(hp, measure):
    patients = {"a": EYE[:2], "b": BRAIN, "c": EYE[1:], "none": [], "d": BRAIN[:1], "e": EYE}
    assert hp.cluster(patients, measure).groups["group"].fillna(0).tolist() == [1, 2, 1, 0, 2, 1]


def test_one_item_is_one_group(hp):
    found = hp.cluster(["Myopia"])
    assert "1 concept in 1 group" in str(found)
    assert b"Myopia" in found.draw()


@pytest.mark.parametrize(
    ("items", "options", "message"),
    [
        ([], {}, "nothing to cluster"),
        (["no such sign"], {}, "no such sign"),
        (EYE, {"groups": 4}, "cannot make 4"),
        (EYE, {"groups": 2, "above": 0.5}, "not both"),
        (EYE, {"linkage": "ward"}, "ward"),
        (EYE, {"p_values": [0.1]}, "3 items, and 1"),
        (EYE, {"p_values": [0.1, 7.3, 0.2]}, "from 0 to 1"),
        (EYE * 7_000, {}, "limit is 20,000"),
    ],
)
def test_refusals(hp, items, options, message):
    with pytest.raises(umlsim.UmlsimError, match=message):
        hp.cluster(items, **options)
