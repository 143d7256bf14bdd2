import shutil
import string

import numpy as np
import pytest
from scipy.sparse import csr_array

from umlsim.arrays import blocks
from umlsim.arrays.linear import ppmi, principal_axes
from umlsim.resources.corpus.store import open_corpus
from umlsim.resources.embedding.training import learn
from umlsim.scoring.single import best_pair
from umlsim_common import locations
from umlsim_common.errors import InputError, LimitExceeded, ScoreWarning, UnknownConcept
from umlsim_cypher import vectors
from umlsim_cypher.change import changing
from umlsim_cypher.entry import VectorsEntry
from umlsim_cypher.library import query

M = "embedding"


def indexes(db):
    return set(db.cypher("SHOW VECTOR INDEXES YIELD name")["name"])


def test_ppmi_by_hand():
    counts = csr_array(np.array([[6, 3, 1], [0, 0, 0]], np.float32))
    expected = np.log([0.6 / 0.2, 0.3 / 0.2, 1])
    found = ppmi(counts, np.array([0.2, 0.2, 0.6])).toarray()
    assert found == pytest.approx(np.array([expected / np.linalg.norm(expected), [0, 0, 0]]), abs=1e-6)


def test_principal_axes_are_those_of_a_full_svd():
    rng = np.random.default_rng(1)
    matrix = (rng.standard_normal((80, 12)) * np.arange(1, 13) @ rng.standard_normal((12, 60))).astype("f4")
    axes, values = principal_axes(csr_array(matrix), 5)
    _, true_values, true_axes = np.linalg.svd(matrix)
    assert values == pytest.approx(true_values[:5], rel=1e-4)
    assert abs(true_axes[:5] @ axes) == pytest.approx(np.eye(5), abs=1e-3)


def test_related_concepts_score_above_unrelated_ones(organs):
    scores = organs.matrix(["heart attack", "kidney stone", "eczema"], ["chest pain", "hematuria", "rash"], M)
    assert scores.to_numpy().argmax(axis=1).tolist() == [0, 1, 2]
    assert organs.similarity("ORG:3", "heart attack", M) == 1


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("stones in the kidneys", "ORG:7"),
        ("infarction, myocardial", "ORG:3"),
        ("myocradial infraction", "ORG:3"),
        ("ÉCZEMAS!", "ORG:10"),
        ("urine_bloody", "ORG:8"),
        ("nephrolithic", "ORG:7"),
    ],
)
def test_free_text_finds_its_concept(organs, text, meant):
    assert organs.nearest(text, M, 1)["id"].tolist() == [meant]
    assert "composed" in organs.score([text], [meant], M)["note"][0]


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", None, "n/a", "???", "of the", "12345", "xqzvkw", "asdfghjkl qwertyuiop rash"),
        *("ORG:99", "ORG:12345", "org: 404", "ORG_12345", "C9999999", "E11.9", "heart:0001", "heart:attack"),
    ],
)
def test_what_means_nothing_has_no_score(organs, text):
    row = organs.score([text, "rashes"], ["Rash", "Rash"], M)
    assert np.isnan(row[M]).tolist() == [True, False]
    assert "composed" not in row["note"][0]
    assert np.isnan(organs.score([text], ["Rash"], M)[M][0])


def test_unreadable_text_has_a_reason(organs):
    reason = "'xqzvkw vbnm' is not in organs, and embedding knows too few of its words"
    assert organs.score(["xqzvkw vbnm"], ["Rash"], ["lin", M])["note"][0] == reason
    with pytest.raises(UnknownConcept, match=reason):
        organs.similarity("Rash", "xqzvkw vbnm", M)


def test_shorthand_and_other_forms_of_a_term_are_that_term(organs):
    texts = ["MI", "infarctions, myocardial", "haematuria"]
    scores = organs.score(texts, ["ORG:3", "ORG:3", "ORG:8"], M)[M]
    assert scores.tolist() == pytest.approx([1, 1, 1], abs=1e-6)


def test_a_letter_tells_two_diseases_apart(mesh):
    a = ["hep B", "Hepatitis B", "MI", "hep B", "hep C"]
    b = ["hep C", "Hepatitis C", "Milk", "Hepatitis B", "Hepatitis C"]
    scores = mesh.score(a, b, M)[M]
    assert scores[0] == pytest.approx(scores[1], abs=1e-6)
    assert scores[2] < 0.2
    assert scores[3:].tolist() == pytest.approx([1, 1], abs=1e-6)


def test_a_new_compound_is_read_by_its_parts(organs):
    assert (
        "the words 'breastbone', 'nephrolithiasis'" in organs.explain("nephrobreastbone", "Rash", M).working
    )


def test_only_embedding_guesses(organs):
    row = organs.score(["stones in the kidneys"], ["ORG:7"], [M, "lin"])
    assert row[M][0] > 0.8
    assert np.isnan(row["lin"][0])
    with pytest.raises(UnknownConcept):
        organs.similarity("xqzvkw", "ORG:7", M)
    with pytest.raises(LimitExceeded, match="100,000"):
        organs.score(["rash " * 30_000], ["ORG:7"], M)


def test_evidence_says_what_a_text_was_composed_from(organs):
    scorer, a, b, score = best_pair(organs._engine, "kidnye stones with pain", "hematuria", M)
    evidence = scorer.evidence(a, b)
    assert (
        "'kidnye stones with pain' was composed from the words 'pain', 'kidney', 'stone'" in evidence.working
    )
    assert "the concepts 'Kidney stone'" in evidence.working
    assert evidence.facts == {"cosine": score}
    assert {name for name, _ in evidence.shared[:2]} == {"Kidney stone", "Kidney disease"}


def test_sets_take_free_text(organs):
    score = organs.score_sets([["itchy rashes"]], [["ORG:10"]], M)["score"][0]
    assert score == organs.similarity("itchy rashes", "ORG:10", M)


def test_pairs_blocks_and_neighbours_agree_exactly(hp):
    scorer, numbers = hp._engine.scorer(M).with_texts(["trouble swallowing food", "xqzvkw", "weak legs"])
    rows = np.r_[numbers, np.random.default_rng(0).choice(scorer.domain(), 9)].astype(np.int32)
    columns = scorer.domain()
    block = scorer.block(rows, columns)
    pairs = scorer.pairs(np.repeat(rows, len(columns)), np.tile(columns, len(rows)))
    assert np.array_equal(block.ravel(), pairs, equal_nan=True)
    assert np.isnan(block).any(axis=1).tolist() == [False, True] + [False] * 10
    concepts, scores = scorer.nearest(rows, 5, None)
    for row in np.flatnonzero(rows >= 0):
        best = [at for at in np.argsort(-block[row], kind="stable")[:6] if columns[at] != rows[row]][:5]
        assert (concepts[row].tolist(), scores[row].tolist()) == (list(columns[best]), list(block[row, best]))


def test_a_text_scores_the_same_in_any_batch(hp, monkeypatch):
    texts = ["yellow skin and eyes", "siezures at night", "eyes that are red", "hepatomegalic skin"]
    together = hp.score(texts, texts[::-1], M)[M].tolist()
    assert together == [hp.similarity(a, b, M) for a, b in zip(texts, texts[::-1], strict=True)]
    why = hp.explain(texts[0], texts[1], M).working
    monkeypatch.setattr(blocks, "ROWS", 1)
    assert hp.score(texts, texts[::-1], M)[M].tolist() == together
    assert hp.explain(texts[0], texts[1], M).working == why


def test_everyday_words_find_phenotypes(hp):
    for text, name in ("trouble swallowing food", "Dysphagia"), ("yellow skin and eyes", "Jaundice"):
        assert name in hp.nearest(text, M, 3)["name"].tolist()


def test_random_letters_are_not_scored(hp):
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list(string.ascii_lowercase), 8)) for _ in range(300)]
    assert hp.score(texts, ["Seizure"] * 300, M)[M].isna().all()


def test_only_asking_stores_vectors_which_go_with_their_entry(db, fresh, organs):
    before = indexes(db)
    exact = fresh.nearest("ORG:3", M, 4)
    assert fresh.registered("vectors").empty
    fresh.store_vectors()
    fresh.store_vectors("vocabulary")
    assert fresh.registered("vectors")[["name", "concepts"]].to_numpy().tolist() == [["vocabulary", 11]]
    assert exact.equals(organs.nearest("ORG:3", M, 4))
    found = db.cypher(
        query("embedding_neighbours"), taxonomy=fresh.name, vectors="vocabulary", a="ORG:3", k=4
    )
    assert found["id"].tolist() == exact["id"].tolist()
    assert found["score"].tolist() == pytest.approx(exact["score"].tolist(), abs=1e-5)

    key = fresh._engine.snapshot.named(VectorsEntry, "vocabulary").key
    assert vectors.index_name(key) in indexes(db) - before
    fresh.drop("vectors", "vocabulary")
    assert vectors.index_name(key) not in indexes(db)
    assert db.cypher("MATCH (e:Embedding {key: $key}) RETURN e", key=key).empty


def test_first_use_does_not_wait_for_a_writer(db, fresh, organs):
    with changing(db.graph):
        score = fresh.similarity("ORG:3", "ORG:4", M)
    assert score == organs.similarity("ORG:3", "ORG:4", M)
    assert fresh.registered("vectors").empty


def test_reading_writes_nothing(db, fresh):
    before = db.graph.bookmark()
    fresh.nearest("stones in the kidneys", M)
    fresh.explain("ORG:3", "ORG:4", M)
    assert db.graph.bookmark() == before
    fresh.store_vectors()
    assert db.graph.bookmark() != before


def test_blocks_hold_a_bounded_number_of_cells():
    sizes = np.array([1, 2, 9, 0, 3, 3])
    assert [sizes[rows].tolist() for rows in blocks.blocks_by_size(sizes, 4)] == [[1, 2], [9], [0, 3], [3]]
    assert list(blocks.blocks_by_size(sizes[:0], 4)) == [slice(0, 0)]


@pytest.mark.parametrize("limit", ["arrays.blocks.ROWS", "resources.embedding.training.CELLS_PER_BLOCK"])
def test_the_size_of_the_blocks_changes_no_vector(organs, monkeypatch, limit):
    at_once = learn(organs._engine.snapshot, None)
    monkeypatch.setattr(f"umlsim.{limit}", 3)
    in_blocks = learn(organs._engine.snapshot, None)
    assert np.array_equal(in_blocks.concepts, at_once.concepts)
    assert np.array_equal(in_blocks.words, at_once.words)


@pytest.mark.parametrize("text", ["no rash", "Denies bloody urine", "kidney stone absent", "rash-free"])
def test_a_negation_is_reported(organs, text):
    said = f"{text!r} is negated, and embedding ignores negation"
    notes = organs.score([text, "Eczema", "red rashes"], ["Eczema", text, "Eczema"], M)["note"]
    assert [said in note for note in notes] == [True, True, False]
    assert said in organs.explain(text, "Eczema", M).note
    assert said in organs.score_sets([[text]], [["Eczema"]], M)["note"][0]
    assert said in organs.nearest(text, M).attrs["notes"][0]
    with pytest.warns(ScoreWarning, match=said):
        organs.similarity("Eczema", text, M)


def test_a_corpus_teaches_new_words_and_links(db, fresh, tmp_path):
    texts = ["Eczema and kidney stone were treated with zorvatex.", "Angina pectoris (AP), chest pain."] * 40
    (file := tmp_path / "notes.tsv").write_text("\n".join(["text", *texts]), encoding="utf-8")
    alone = fresh.similarity("Eczema", "Kidney stone", M)
    assert np.isnan(fresh.score(["zorvatex"], ["Eczema"], M)[M][0])

    fresh.add_corpus("notes", file)
    assert fresh.registered("vectors").empty
    taught = fresh.similarity("Eczema", "Kidney stone", M)
    assert taught > alone == fresh.similarity("Eczema", "Kidney stone", f"{M}:vectors=vocabulary")
    assert set(fresh.nearest("zorvatex", M, 2)["name"]) == {"Eczema", "Kidney stone"}
    assert set(fresh.nearest("AP", M, 2)["name"]) == {"Angina pectoris", "Chest pain"}
    first, second = (
        learn(fresh._engine.snapshot, open_corpus(fresh._engine.snapshot, None)) for _ in range(2)
    )
    assert np.array_equal(first.concepts, second.concepts)

    fresh.add_corpus("notes", file, replace=True)
    fresh.store_vectors()
    shutil.rmtree(locations.corpora() / fresh._engine.snapshot.named(VectorsEntry, "notes").key)
    assert fresh.similarity("Eczema", "Kidney stone", f"{M}:corpus=notes") == taught

    fresh.add_corpus("more", file)
    with pytest.raises(InputError, match="several corpora"):
        fresh.similarity("Eczema", "Rash", M)
    fresh.store_vectors("more")
    fresh.drop("corpus", "notes")
    assert fresh.registered("vectors")["name"].tolist() == ["more"]
