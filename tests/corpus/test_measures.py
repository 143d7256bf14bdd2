import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from umlsim_common.errors import ConsentNeeded, InputError


def test_the_worked_example_of_cer(organs, tmp_path):
    rows = ["text,tags", "heart pain heart,Aorta", "heart lung,Aorta;Bronchus", "lung cough,Bronchus"]
    (tmp_path / "a.csv").write_text("\n".join([*rows, "rash,Cornea"]))
    organs.add_corpus("c", tmp_path / "a.csv")
    scores = organs.score(["Aorta"] * 4, ["Bronchus", "Cornea", "Aorta", "Femur"], "cer", store="corpus cer")
    assert scores["cer"][:3].tolist() == pytest.approx([-0.0423813853, -0.1743934711, 0.0206946836], abs=1e-9)
    assert math.isnan(scores["cer"][3])
    assert "is in no document of the corpus 'c'" in scores["note"][3]
    assert scores.attrs["measures"] == ["cer:corpus=c:mentions=yes:lambda=0.7"]
    with pytest.raises(ConsentNeeded, match="corpus cer"):
        organs.drop("corpus", "c")

    evidence = organs._engine.scorer("cer").evidence(0, 0)
    heart = 0.3 * 3 / 5 + 0.7 * 3 / 8
    assert evidence.shared[0] == ("heart", pytest.approx(heart * math.log(heart / (3 / 8))))
    for bad in "cer:lambda=1", "cer:lambda=0", "cer:lambda=nan", "cer:lambda", "dice:mentions=maybe":
        with pytest.raises(InputError, match="The option"):
            organs.similarity("Aorta", "Aorta", bad)


def brute_force(name, documents, a, b):
    """`documents` are pairs of words and concepts."""
    with_a, with_b = ({n for n, (_, own) in enumerate(documents) if c in own} for c in (a, b))
    if not with_a or not with_b:
        return math.nan
    both, total = len(with_a & with_b), len(documents)
    if name == "cer":

        def shares(chosen):
            words = [word for n in chosen for word in documents[n][0]]
            return Counter({word: count / len(words) for word, count in Counter(words).items()})

        usual, own = shares(range(total)), (shares(with_a), shares(with_b))
        one, other = ({w: 0.6 * p[w] + 0.4 * usual[w] for w in usual} for p in own)
        return (
            sum(one[w] * math.log(other[w] / m) + other[w] * math.log(one[w] / m) for w, m in usual.items())
            / 2
        )
    table = [[both, len(with_a - with_b)], [len(with_b - with_a), total - len(with_a | with_b)]]
    return {
        "dice": 2 * both / (len(with_a) + len(with_b)),
        "jaccard": both / len(with_a | with_b),
        "overlap": both / min(len(with_a), len(with_b)),
        "pmi": math.log2(total * both / len(with_a) / len(with_b)) if both else -math.inf,
        "llr": chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic,
    }[name]


@pytest.mark.parametrize("seed", [1, 2])
def test_every_measure_agrees_with_brute_force(organs, library, tmp_path, monkeypatch, seed):
    monkeypatch.setattr("umlsim.measures.corpus.cer.LANES", 4)
    citations, names = library.invent(seed, 30), library.names
    organs.add_corpus("c", library.write(tmp_path / "a.xml", citations), stoplist=None)
    for mentions in "yes", "no":
        documents = []
        for title, abstract, tags in citations.values():
            words = f"{title} {abstract}".split()
            named = [n for n, name in enumerate(names) if name.lower() in words and mentions == "yes"]
            documents.append((words, {*tags, *named}))
        for name in "cer", "dice", "jaccard", "overlap", "pmi", "llr":
            measure = f"{name}:mentions={mentions}" + ":lambda=0.4" * (name == "cer")
            expected = np.array([[brute_force(name, documents, a, b) for b in range(7)] for a in range(7)])
            pairs = organs.score(np.repeat(names, 7), names * 7, measure)[measure].to_numpy().reshape(7, 7)
            np.testing.assert_allclose(pairs, expected, rtol=0, atol=1e-9)
            np.testing.assert_array_equal(pairs, pairs.T)
            np.testing.assert_array_equal(organs.matrix(names, names, measure), pairs)
            np.testing.assert_array_equal(organs.matrix(names, names[:2], measure), pairs[:, :2])
            best = sorted(range(1, 6), key=lambda n: -pairs[0, n])[:2]
            assert organs.nearest("Aorta", measure, k=2)["name"].tolist() == [names[n] for n in best]


def test_edge_cases(organs, tmp_path):
    (tmp_path / "a.csv").write_text("text,tags\npain,Aorta;Femur\nthe,Aorta;Cornea\n")
    organs.add_corpus("c", tmp_path / "a.csv")
    assert organs.similarity("Aorta", "Femur", "llr") == 0  # a concept in every document says nothing
    assert organs.similarity("Cornea", "Femur", "pmi") == -math.inf
    result = organs.score(["Cornea", "nothing"], ["Femur", "Femur"], ["cer", "pmi"], store="corpus edges")
    assert result["cer"].isna().all()
    assert "only documents without words" in result["note"][0]
    assert organs._engine.scorer("dice").evidence(0, 5).working == "2·1 / (2 + 1)"
