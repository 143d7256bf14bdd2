"""Agreement with clinicians' ratings, on MeSH with a corpus of 91,000 documents."""

import pandas as pd
import pytest

from support import DATA, shared


@pytest.fixture(scope="module")
def taxonomy(db, mesh):
    own = db.add_taxonomy("mesh_glossed", "mesh")
    own.add_ic("pubmed", shared("data/counts/mesh_descriptor_counts_2026.tsv.gz"))
    own.add_corpus("medline", sorted(shared("data/pubmed").glob("*.gz")))
    yield own
    db.drop_taxonomy("mesh_glossed", force=True)


def test_correlations(taxonomy):
    ratings = pd.read_csv(DATA / "ratings" / "UMNSRS_similarity.csv")

    def spearman(measure, least=360):
        scores = taxonomy.score(ratings.Term1, ratings.Term2, measure)[measure]
        return scores.corr(ratings.Mean, "spearman", min_periods=least)

    automatic = "vector-res:ic=pubmed"
    assert spearman("lin:ic=pubmed") == pytest.approx(0.30, abs=0.01)
    assert spearman("o1vector") >= 0.42
    assert spearman(f"{automatic}:threshold=2") >= 0.38
    assert spearman(automatic) > spearman("o2vector")
    candidates = taxonomy._engine.scorer(automatic).candidate_thresholds()
    swept = pd.Series([spearman(f"{automatic}:threshold={threshold}", least=50) for threshold in candidates])
    assert spearman(automatic) >= swept.max() - 0.03


@pytest.mark.parametrize(
    ("name", "published", "scored"),
    [("UMNSRS_similarity.csv", 0.73, 556), ("UMNSRS_relatedness.csv", 0.667, 574)],
)
def test_the_headline_accuracy_of_embedding(taxonomy, name, published, scored):
    ratings = pd.read_csv(DATA / "ratings" / name)
    result = taxonomy.score(ratings.Term1, ratings.Term2, "embedding")
    scores = result["embedding"]
    assert scores.count() >= scored
    assert (result["note"][scores.isna()] != "").all()
    assert scores.corr(ratings.Mean, "spearman") > published - 0.01


def test_with_a_corpus_two_kinds_of_hepatitis_are_apart(taxonomy):
    assert taxonomy.similarity("hep B", "hep C", "embedding") < 0.9
