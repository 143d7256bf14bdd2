"""Matrices, neighbours and sets equal pair-by-pair scores for the measures that need text."""

import random

import pytest

from agreement import check_agreement
from support import GOLDEN
from umlsim.measures.registry import all_measures

MEASURES = [measure.name for measure in all_measures() if measure.group not in ("taxonomy", "IC")]


@pytest.fixture(scope="module")
def with_corpus(db, golden, tmp_path_factory):
    taxonomy, rng = db.add_taxonomy("every_measure", "mini"), random.Random(0)
    words = (GOLDEN / "side" / "corpus.txt").read_text().split()
    names = taxonomy._engine.vocabulary.names.to_pylist()[5:70]
    documents = (" ".join(rng.sample(names, 4) + rng.sample(words, 12)) for _ in range(80))
    path = tmp_path_factory.mktemp("every_measure") / "documents.csv"
    path.write_text("text\n" + "".join(f'"{document}"\n' for document in documents))
    taxonomy.add_corpus("documents", path)
    yield taxonomy
    db.drop_taxonomy("every_measure", force=True)


@pytest.mark.parametrize("measure", MEASURES)
def test_every_way_to_score_agrees_with_pairs(with_corpus, measure):
    check_agreement(
        with_corpus, with_corpus._engine.vocabulary.ids.to_pylist(), measure, random.Random(measure)
    )
