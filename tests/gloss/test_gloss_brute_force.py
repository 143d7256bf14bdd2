"""The kernels against the definitions, written out plainly."""

import math
import random
import re
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umlsim.measures.gloss import integrated, lesk, scorer
from umlsim.measures.hierarchy.formulas import MEASURES
from umlsim.measures.registry import build_scorer
from umlsim.resources.gloss.glosses import Texts

WORDS = [f"q{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
SIZE = 40
EVERY_KIND = ["lesk", "o1vector", "o2vector", "vector-res:threshold=0.5", "vector-jcn:threshold=0"]


def plain_lesk(a, b):
    a, b, total = list(a), list(b), 0

    def run(i, j):
        length = 0
        while a[i + length] >= 0 and a[i + length] == b[j + length]:
            length += 1
        return length

    while True:
        i, j = max(product(range(len(a)), range(len(b))), key=lambda places: run(*places))
        if not (length := run(i, j)):
            return total
        total += length**2
        a[i : i + length] = b[j : j + length] = [-1] * length


def kernel_lesk(a, b):
    texts, out = Texts(np.cumsum([0, len(a), len(b)]), np.array([*a, *b], np.int32)), np.empty(1)
    counts = np.zeros(max(*a, *b) + 2, np.int64)
    lesk._overlaps(texts, np.array([0]), np.array([1]), counts, out)
    assert not counts.any()
    return out[0]


@settings(max_examples=500)
@given(*[st.lists(st.sampled_from([0, 0, 0, 1, 1, 1, 2, 2, 3, -1]), max_size=30)] * 2)
def test_lesk(a, b):
    assert kernel_lesk([*a, -1], [*b, -1]) == plain_lesk([*a, -1], [*b, -1])


def test_lesk_on_long_and_repetitive_glosses():
    assert kernel_lesk(*[[*range(200_000), -1]] * 2) == 200_000**2
    assert kernel_lesk([0, 1, -1] * 50_000, [0, 1, -1] * 40_000) == 4 * 40_000


class World:
    """A random ontology in which words name several concepts or none, and a corpus of the same words."""

    def __init__(self, db, folder):
        rng = random.Random(4)
        self.ids = [f"X:{number:02}" for number in range(SIZE)]
        self.names = {id: " ".join(rng.sample(WORDS[:18], rng.choice([1, 1, 2]))) for id in self.ids}
        self.names["X:30"] = "the qz"  # a stop word and a word are not that word
        self.definitions = {id: " ".join(rng.choices(WORDS, k=rng.randint(1, 9))) for id in self.ids}
        self.parents = {
            id: set(rng.choices(self.ids[:n], k=2)) if n else set() for n, id in enumerate(self.ids)
        }
        stanzas = [
            f'[Term]\nid: {id}\nname: {self.names[id]}\ndef: "{self.definitions[id]}" []\n'
            + "".join(f"is_a: {parent}\n" for parent in sorted(self.parents[id]))
            for id in self.ids
        ]
        (folder / "world.obo").write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
        lines = [rng.choices(WORDS, k=8) for _ in range(60)]
        (folder / "corpus.txt").write_text("".join(" ".join(line) + "\n" for line in lines))
        self.bigrams = Counter(bigram for line in lines for bigram in pairwise(line))
        self.taxonomy = db.load(folder / "world.obo", "gloss_world")
        self.taxonomy.add_corpus("text", folder / "corpus.txt")

    def gloss(self, id):
        near = [other for other in self.ids if other in self.parents[id] or id in self.parents[other]]
        return re.findall(r"q\w", " ".join([*(self.definitions[c] for c in [*near, id]), self.names[id]]))

    def cosines(self, cells):
        matrix = np.array([[cells.get((w, x), 0) for x in WORDS] for w in WORDS], float)
        vectors = np.array([sum(matrix[WORDS.index(word)] for word in self.gloss(id)) for id in self.ids])
        with np.errstate(invalid="ignore"):
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors @ vectors.T

    def similarities(self, measure):
        table, cells = self.taxonomy.matrix(self.ids, measure=measure).to_numpy(), {}
        senses = {word: [n for n, id in enumerate(self.ids) if self.names[id] == word] for word in WORDS}
        for w, x in self.bigrams:
            if scores := [table[c, d] for c in senses[w] for d in senses[x] if not np.isnan(table[c, d])]:
                cells[w, x] = max(scores)
        largest = max(filter(math.isfinite, cells.values()))
        return {bigram: min(score, largest) for bigram, score in cells.items()}

    def check(self, measure, cells):
        scores = self.taxonomy.matrix(self.ids, measure=measure)
        np.testing.assert_allclose(scores, self.cosines(cells), rtol=0, atol=1e-9, err_msg=measure)


@pytest.fixture(scope="module")
def world(db, tmp_path_factory):
    yield World(db, tmp_path_factory.mktemp("world"))
    db.drop_vocabulary("gloss_world", force=True)


def test_first_and_second_order(world):
    world.check("o1vector", {(word, word): 1 for word in WORDS})
    world.check("o2vector", world.bigrams)
    world.check("vector:mincount=2", {bigram: n for bigram, n in world.bigrams.items() if n >= 2})


@pytest.mark.parametrize("base", [*(measure.name for measure in MEASURES), "res:ic=text", "lin:ic=seco"])
def test_vector_x(world, base):
    cells, engine = world.similarities(base), world.taxonomy._engine
    middle = sorted(cells.values())[len(cells) // 2]
    for given_as in 0, middle, "auto":
        measure = f"vector-{base}:threshold={given_as}"
        threshold = engine.scorer(measure).threshold if given_as == "auto" else given_as
        kept = {bigram: score for bigram, score in cells.items() if score > threshold}
        assert engine.scorer(measure).bigram_count == len(kept)
        world.check(measure, kept)


def test_the_automatic_threshold_is_what_chance_seldom_passes(world, monkeypatch):
    monkeypatch.setattr(integrated, "SIGNIFICANCE", 0.2)  # among so few words, 1% is less than one tie
    table = world.taxonomy.matrix(world.ids, measure="res").to_numpy()
    senses = {word: [n for n, id in enumerate(world.ids) if world.names[id] == word] for word in WORDS}
    firsts, seconds = zip(*world.similarities("res"), strict=True)
    best = {(w, x): table[np.ix_(senses[w], senses[x])].max() for w in set(firsts) for x in set(seconds)}
    chance = np.array([best[pairing] for pairing in product(firsts, seconds)])
    threshold = build_scorer(world.taxonomy._engine.snapshot, "vector-res").threshold
    assert 0 < (chance > threshold).mean() <= 0.2 < (chance >= chance[chance <= threshold].max()).mean()


def test_settings_reproduce_the_scores_and_candidates_rise(world):
    taxonomy = world.taxonomy
    auto = taxonomy._engine.scorer("vector-lin")
    assert auto.spelled_out == f"vector-lin:ic=sanchez:gloss=default:corpus=text:threshold={auto.threshold}"
    assert taxonomy.matrix(world.ids, measure=auto.spelled_out).equals(
        taxonomy.matrix(world.ids, measure="vector-lin")
    )
    candidates = auto.candidate_thresholds()
    counts = [taxonomy._engine.scorer(f"vector-lin:threshold={t}").bigram_count for t in candidates]
    assert candidates[0] == 0 and auto.threshold in candidates
    assert len(counts) > 5 and all(more > fewer > 0 for more, fewer in pairwise(counts))


@pytest.mark.parametrize("tokens_at_once", [scorer.TOKENS_AT_ONCE, 150])
@pytest.mark.parametrize("measure", EVERY_KIND)
def test_every_route_gives_the_same_bits(world, measure, tokens_at_once, monkeypatch):
    monkeypatch.setattr(scorer, "TOKENS_AT_ONCE", tokens_at_once)
    bound = world.taxonomy._engine.scorer(measure)
    concepts = np.arange(-1, bound.size, dtype=np.int32)
    block = bound.block(concepts, concepts)
    assert np.isnan(block[:2]).all() and np.isfinite(block[2:, 2:]).mean() > 0.8  # no concept, and the root
    np.testing.assert_array_equal(block, block.T)
    np.testing.assert_array_equal(bound.block(concepts, concepts[5:8]), block[:, 5:8])
    a, b = np.random.default_rng(0).integers(len(concepts), size=(2, 600))
    np.testing.assert_array_equal(bound.pairs(concepts[a], concepts[b]), block[a, b])
    assert bound.pairs(concepts[:0], concepts[:0]).shape == (0,)
    assert bound.block(concepts, concepts[:0]).shape == (len(concepts), 0)
    found, scores = bound.nearest(concepts[2:], 3, None)
    np.fill_diagonal(block, np.nan)
    order = np.argsort(-block[2:], axis=1, kind="stable")[:, :3]
    np.testing.assert_array_equal(scores, np.take_along_axis(block[2:], order, axis=1))
    np.testing.assert_array_equal(found, np.where(np.isnan(scores), -1, concepts[order]))


@pytest.mark.parametrize("measure", EVERY_KIND)
def test_evidence_adds_up_to_the_score(world, measure, monkeypatch):
    for module in "lesk", "vectors":
        monkeypatch.setattr(f"umlsim.measures.gloss.{module}.EVIDENCE_SHOWN", 1000)
    bound = world.taxonomy._engine.scorer(measure)
    worths = [worth for _, worth in bound.evidence(5, 2).shared]
    assert worths == sorted(worths, reverse=True)
    assert sum(worths) == pytest.approx(bound.one(5, 2)) and sum(worths) > 0
    assert not bound.evidence(0, 2).shared and not bound.evidence(2, -1).shared


def test_a_gloss_must_spell_words_as_its_corpus_does(world):
    taxonomy = world.taxonomy
    taxonomy.add_gloss("alike")
    taxonomy.add_gloss("stemmed", stem=True, stoplist=None)
    assert taxonomy.similarity("X:03", "X:04", "vector:gloss=alike") == taxonomy.similarity(
        "X:03", "X:04", "vector"
    )
    with pytest.raises(
        ValueError, match="'stemmed' and the corpus 'text' differ in their stemming and stop list"
    ):
        taxonomy.similarity("X:03", "X:04", "vector-res:gloss=stemmed")


def test_a_threshold_above_every_bigram_scores_nothing(world):
    scores = world.taxonomy.score(["X:03"], ["X:03"], "vector-lin:threshold=1")
    assert scores.note[0] == "X:03 has no gloss word in a bigram above the threshold"
