"""Vectors made by a model. The models here are small objects, so that the tests need no torch."""

import sys
import types
import zlib

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from umlsim import InputError, NameInUse, StaleData
from umlsim.resources.embedding import models
from umlsim.store import encoding

M = "embedding:vectors=model"


class Trigrams:
    """Counts of hashed runs of three letters."""

    def __init__(self, seed=0, fails_at=None):
        self.seed = seed
        self.fails_at = fails_at
        self.calls = []

    def encode(self, texts):
        self.calls.append(texts)
        if len(self.calls) == self.fails_at:
            raise KeyboardInterrupt
        vectors = np.zeros((len(texts), 64))
        for row, text in enumerate(texts):
            for at in range(len(text) - 2):
                vectors[row, zlib.crc32(f"{self.seed}{text[at : at + 3]}".encode()) % 64] += 1
        return vectors


def cosine(a, b, seed=0):
    x, y = Trigrams(seed).encode([a, b])
    return x @ y / np.linalg.norm(x) / np.linalg.norm(y)


@pytest.fixture(autouse=True)
def forget_models():
    yield
    models._IN_MEMORY.clear()


def test_concepts_and_free_text_are_encoded(fresh):
    fresh.add_vectors("model", model=Trigrams())
    listed = fresh.registered("vectors").iloc[0]
    assert (listed["source"], listed["dimensions"], listed["concepts"]) == ("Trigrams", 64, 11)
    frame = fresh.score(["ORG:2", "no sore kidney", "ORG:404", ""], ["ORG:6"] * 4, M)
    wanted = [cosine(text, "Kidney disease") for text in ("Heart disease", "no sore kidney")]
    assert frame[M].tolist() == pytest.approx([*wanted, np.nan, np.nan], abs=1e-6, nan_ok=True)
    assert frame["note"][1].endswith("Trigrams encoded the text")
    assert "'sore kidney' was encoded by Trigrams" in fresh.explain("sore kidney", "ORG:6", M).working


def test_evaluate_gives_the_models_own_figure(fresh):
    """`heart attack` is a synonym, which `score` would take as the concept Myocardial infarction."""
    a = ["heart attack", "hematuria", "itchy skin", "Eczema", "nephrolithiasis"]
    b = ["Heart disease", "Bloody urine", "Skin disease", "Rash", "stone in a kidney"]
    ratings = pd.DataFrame({"a": a, "b": b, "rating": [3, 5, 2, 1, 4]})
    fresh.add_vectors("model", model=Trigrams())
    wanted = stats.pearsonr(ratings["rating"], list(map(cosine, a, b)))[0]
    assert fresh.evaluate(ratings, M)["pearson"][0] == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize(("seed", "batches"), [(0, 1), (1, 3)])
def test_an_interrupted_encoding_resumes_only_with_the_same_model(fresh, monkeypatch, seed, batches):
    monkeypatch.setattr(encoding, "TEXTS_PER_CALL", 4)
    probe_calls = 2
    with pytest.raises(KeyboardInterrupt):
        fresh.add_vectors("model", model=Trigrams(fails_at=probe_calls + 3))
    assert fresh.registered("vectors").empty
    fresh.add_vectors("model", model=(model := Trigrams(seed)))
    assert len(model.calls) == probe_calls + batches
    for id, name in ("ORG:10", "Eczema"), ("ORG:2", "Heart disease"):
        assert fresh.similarity(id, "ORG:9", M) == pytest.approx(cosine(name, "Skin disease", seed), abs=1e-6)


def test_a_model_that_is_missing_or_changed_is_named(fresh):
    fresh.add_vectors("model", model=(model := Trigrams()))
    model.seed = 1
    with pytest.raises(StaleData, match="Trigrams has changed"):
        fresh.similarity("sore kidney", "ORG:6", M)
    models._IN_MEMORY.clear()  # as in a new process
    assert fresh.similarity("ORG:2", "ORG:6", M) > 0
    with pytest.raises(StaleData, match=r"add_vectors\('model', model="):
        fresh.similarity("sore kidney", "ORG:6", M)
    with pytest.raises(NameInUse):
        fresh.add_vectors("model", model=Trigrams(seed=1))
    fresh.add_vectors("model", model=(again := Trigrams()))
    assert len(again.calls) == 1
    assert fresh.similarity("sore kidney", "ORG:6", M) == pytest.approx(
        cosine("sore kidney", "Kidney disease")
    )


def test_a_folder_is_loaded_again_and_checked(fresh, tmp_path, monkeypatch):
    library = types.SimpleNamespace(
        SentenceTransformer=lambda folder, **_: Trigrams(int((tmp_path / folder / "seed").read_text()))
    )
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    (folder := tmp_path / "tuned").mkdir()
    (folder / "seed").write_text("0")
    fresh.add_vectors("model", model=folder)
    assert fresh.registered("vectors")["revision"][0].startswith("sha256:")
    models._IN_MEMORY.clear()
    assert fresh.similarity("sore kidney", "ORG:6", M) == pytest.approx(
        cosine("sore kidney", "Kidney disease")
    )
    models._IN_MEMORY.clear()
    (folder / "seed").write_text("1")
    with pytest.raises(StaleData, match="has changed"):
        fresh.similarity("sore kidney", "ORG:6", M)
    folder.rename(tmp_path / "moved")
    with pytest.raises(StaleData, match="tuned is gone"):
        fresh.similarity("sore kidney", "ORG:6", M)


def test_link_takes_a_model_as_its_second_stage(fresh):
    class Paraphrases(Trigrams):
        def encode(self, texts):
            return super().encode([text.replace("crushing thorax", "Angina pectoris") for text in texts])

    fresh.add_vectors("model", model=Paraphrases())
    texts = ["no crushing thorax", "Eczema", "xqzvkw", "ORG:11", ""]
    alone, both = fresh.link(texts), fresh.link(texts, vectors="model")
    assert pd.isna(alone["id"][0])
    assert both.loc[0, ["id", "negated", "how"]].tolist() == ["ORG:4", True, "vectors"]
    assert both["confidence"][0] < 0.9
    assert both["id"][1:].equals(alone["id"][1:])
    assert pd.isna(fresh.link(texts, under="ORG:9", vectors="model")["id"][0])
    assert fresh.link(["Eczema"], vectors="model").equals(fresh.link(["Eczema"]))


def test_bad_models_are_refused_and_store_nothing(fresh, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    rng = np.random.default_rng(0)
    encoders = {
        "raised ZeroDivisionError": lambda texts: 1 / 0,
        r"shape \(3,\)": lambda texts: [1, 2, 3],
        r"shape \(1, 2\)": lambda texts: [[1, 2]],
        "not an array of numbers": lambda texts: [["one"]] * len(texts),
        "missing or infinite": lambda texts: [[1, np.nan]] * len(texts),
        "vector of zeros": lambda texts: [[0, 0]] * len(texts),
        "5,000 dimensions": lambda texts: np.ones((len(texts), 5000)),
        "different vectors": lambda texts: rng.standard_normal((len(texts), 8)),
    }
    bad = {message: types.SimpleNamespace(encode=encode) for message, encode in encoders.items()}
    bad |= {
        "not a int": 3,
        "not a folder": "./nowhere",
        r"umlsim\[models\]": "some/model",
        "either a file": None,
    }
    for message, model in bad.items():
        with pytest.raises(InputError, match=message):
            fresh.add_vectors("model", model=model)
    assert fresh.registered("vectors").empty
