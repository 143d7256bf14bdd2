"""Evaluating, comparing and sweeping, on the invented UMLS."""

import io
import random
import shutil
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from typer.testing import CliRunner

from support import GOLDEN
from umlsim import InputError, NotFound
from umlsim.cli import app

RATINGS = GOLDEN / "input" / "ratings.txt"


@pytest.fixture(scope="module")
def truth():
    """The ratings beside the expected scores, neither of which comes from umlsim."""
    ratings = pd.read_csv(RATINGS, sep="<>", names=["rating", "cui1", "cui2"], engine="python")
    expected = pd.read_csv(GOLDEN / "expected" / "msh.tsv", sep="\t").drop_duplicates(["cui1", "cui2"])
    return ratings.merge(expected, validate="m:1")


def test_figures_are_scipys_on_the_expected_scores(golden, truth):
    result = golden["msh"].evaluate(RATINGS, ["path", "lin:ic=corpus"])
    assert list(result.columns[:6]) == ["measure", "pairs", "scored", "spearman", "pearson", "kendall"]
    for row, column in zip(result.itertuples(), ["path", "lin:corpus"], strict=True):
        scored = truth.dropna(subset=column)
        assert (row.pairs, row.scored) == (30, len(scored))
        tests = stats.spearmanr, stats.pearsonr, stats.kendalltau
        wanted = [test(scored["rating"], scored[column])[0] for test in tests]
        assert [row.spearman, row.pearson, row.kendall] == pytest.approx(wanted)
    assert result.attrs["taxonomy"] == "msh" and result.attrs["columns"] == ["2", "3", "1"]


def test_a_distance_agrees_as_its_similarity_does(golden):
    result = golden["msh"].evaluate(RATINGS, ["jcn", "jcn:distance"])
    assert result["spearman"][0] == pytest.approx(result["spearman"][1]) and (result["pearson"] > 0).all()
    notes = " ".join(result.attrs["notes"])
    assert "jcn is infinite for 2 of" in notes and "jcn:distance is a distance" in notes


def test_measures_are_compared_on_the_pairs_that_both_score(golden, truth):
    result = golden["msh"].compare(RATINGS, ["path", "lin:ic=corpus", "cdist"])
    both = truth.dropna(subset=["path", "lin:corpus"])
    assert len(both) < truth["path"].count()
    first = result.iloc[0]
    assert (first["measure"], first["other"], first["shared"]) == ("path", "lin:ic=corpus", len(both))
    wanted = [stats.spearmanr(both["rating"], both[column])[0] for column in ("path", "lin:corpus")]
    assert [first["spearman"], first["other_spearman"]] == pytest.approx(wanted)
    assert first["fisher_z"] == pytest.approx(-np.diff(np.arctanh(wanted))[0] * np.sqrt((len(both) - 3) / 2))
    assert result.iloc[1][["other", "williams_p"]].tolist() == ["cdist", 1]


def test_a_sweep_is_an_evaluation_at_each_threshold(db, golden, tmp_path):
    taxonomy, side = db.add_taxonomy("swept", "mini", sources="MSH"), GOLDEN / "side"
    try:
        taxonomy.add_matrix("words", side / "vector.matrix", side / "vector.index")
        engine, measure = taxonomy._engine, "vector-path:matrix=words"
        result = taxonomy.sweep(RATINGS, measure, plot=tmp_path / "sweep.png")
        assert list(result["threshold"]) == engine.scorer(measure).candidate_thresholds()
        assert len(result) > 2 and (result["bigrams"].diff().iloc[1:] < 0).all()
        singly = taxonomy.evaluate(RATINGS, [f"{measure}:threshold={t}" for t in result["threshold"]])
        pd.testing.assert_frame_equal(result.loc[:, "pairs":], singly.loc[:, "pairs":])
        assert list(result["threshold"][result["auto"]]) == [engine.scorer(measure).threshold]
        assert (tmp_path / "sweep.png").read_bytes().startswith(b"\x89PNG")

        arguments = ["evaluate", str(RATINGS), "-t", "swept", "-m", measure, "--thresholds", "0.01,7"]
        chosen = pd.read_csv(io.StringIO(CliRunner().invoke(app, arguments).stdout)).query("not auto")
        assert list(chosen["threshold"]) == [0.01, 7] and list(chosen["scored"] > 0) == [True, False]
    finally:
        db.drop_taxonomy("swept", force=True)


def test_the_papers_tables_hold_the_figures_of_evaluate(db, golden, truth, tmp_path):
    taxonomy, rng = db.add_taxonomy("papers", "mini", sources="MSH"), random.Random(0)
    names = taxonomy.score(truth["cui1"], truth["cui2"], "path")[["a_id", "b_id"]].stack().dropna().unique()
    words = (GOLDEN / "side" / "corpus.txt").read_text().split()
    documents = [(" ".join(rng.sample(words, 12)), "|".join(rng.sample(list(names), 4))) for _ in range(80)]
    pd.DataFrame(documents, columns=["text", "concepts"]).to_csv(tmp_path / "documents.csv", index=False)
    try:
        with pytest.raises(NotFound, match="no corpus"):
            taxonomy.paper_tables(tmp_path)
        taxonomy.add_corpus("documents", tmp_path / "documents.csv")
        with pytest.raises(InputError, match=r"no published set.*MayoSRS\.gold"):
            taxonomy.paper_tables(tmp_path)
        for name in "UMNSRS_reduced_rel.gold", "MayoSRS.gold":
            shutil.copy(RATINGS, tmp_path / name)
        result = CliRunner().invoke(app, ["papers", str(tmp_path), "-t", "papers", "-m", "zhong"])
        assert result.exit_code == 0, result.exception
        assert "Left out the sets that need Bio-SimLex.txt" in result.stderr
        wup = f"{taxonomy.evaluate(RATINGS, 'wup')['spearman'][0]:.2f}".lstrip("0")
        assert "| X | rel. | vector-X: rel. |" in result.stdout and f"| wup | {wup} (.24) |" in result.stdout
        assert "| zhong |" in result.stdout.partition("### Every kind")[2]
    finally:
        db.drop_taxonomy("papers", force=True)


def test_known_concepts_without_a_score_give_a_row_that_says_so(golden):
    outside = pd.DataFrame({"a": ["hiccup"], "b": ["cough"], "score": [2]})
    row = golden["msh"].evaluate(outside).iloc[0]
    assert (row["pairs"], row["scored"]) == (1, 0) and np.isnan(row["spearman"])


def test_refusals(golden, tmp_path):
    taxonomy = golden["msh"]
    strangers = pd.DataFrame({"a": ["C7777777"], "b": ["C8888888"], "score": [1]})
    with pytest.raises(InputError, match=r"none of the 1 pairs.*C7777777.*--terms"):
        taxonomy.evaluate(strangers, "lin")
    with pytest.raises(InputError, match="at least two"):
        taxonomy.compare(RATINGS, ["lin", "lin"])
    with pytest.raises(InputError, match="lin has no threshold"):
        taxonomy.sweep(RATINGS, "lin")
    with pytest.raises(InputError, match="must end in"):
        taxonomy.evaluate(RATINGS, "lin", plot=tmp_path / "plot.doc")


def test_the_scatter_plot_has_a_point_for_each_scored_pair(golden, tmp_path):
    result = golden["msh"].evaluate(RATINGS, ["path", "jcn"], plot=tmp_path / "plot.svg")
    groups = ET.parse(tmp_path / "plot.svg").iterfind(".//*[@id]")
    points = [group for group in groups if group.get("id").startswith("PathCollection")]
    marks = [len(group.findall(".//{*}use") or group.findall("{*}path")) for group in points]
    assert marks[:3] == [result["scored"][0], result["scored"][1] - 2, 2]


def test_the_command(golden):
    def run(*arguments):
        result = CliRunner().invoke(app, ["evaluate", str(RATINGS), "-t", "msh", *arguments])
        assert result.exit_code == 0, result.exception
        return result

    wanted = golden["msh"].evaluate(RATINGS, ["path", "wup"])
    result = run("-m", "path", "-m", "wup", "--columns", "2,3,1")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(result.stdout)), wanted)
    assert "Scored 27 of 30 pairs" in result.stderr
    path = wanted.iloc[0]
    table = run("-m", "path", "--format", "table").stdout
    assert f"{path.spearman:.3f} [{path.spearman_low:.2f}, {path.spearman_high:.2f}]" in table
    assert f"{path.spearman_p:.2g}" in table
    assert "path,wup,30,27," in run("-m", "path", "-m", "wup", "--compare").stdout


def test_a_column_of_scores_is_judged_as_the_measure_that_made_it(golden, truth, tmp_path):
    taxonomy = golden["msh"]
    table = truth[["cui1", "cui2", "path", "rating"]].rename(columns={"path": "score"})
    table.loc[3, "rating"] = np.nan
    result = taxonomy.evaluate(table, "path", scores=["score"]).set_index("measure")
    assert result.loc["score"].tolist() == pytest.approx(result.loc["path"].tolist(), rel=1e-5)
    assert taxonomy.evaluate(table, [], scores="score", columns="1,2,4")["scored"].tolist() == [
        result["scored"].iloc[0]
    ]
    tested, wanted = (
        taxonomy.compare(table, "lin", scores="score"),
        taxonomy.compare(table.drop(columns="score"), ["lin", "path"]),
    )
    assert tested["williams_p"][0] == pytest.approx(wanted["williams_p"][0])

    table.to_csv(file := tmp_path / "scores.csv", index=False, sep=";", decimal=",")
    printed = CliRunner().invoke(app, ["evaluate", str(file), "-t", "msh", "--scores", "SCORE"]).stdout
    assert pd.read_csv(io.StringIO(printed))["spearman"][1] == pytest.approx(result["spearman"].iloc[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scores": "mine"}, "no column is named 'mine'"),
        ({"scores": "cui1"}, "not a number"),
        ({"scores": "lin"}, "both a measure and a column"),
        ({"scores": "lin", "columns": "cui1,cui2,lin"}, "cannot hold both"),
    ],
)
def test_bad_columns_of_scores_are_refused(golden, truth, options, message):
    with pytest.raises(InputError, match=message):
        golden["msh"].evaluate(truth[["cui1", "cui2", "rating"]].assign(lin=0.5), "lin", **options)
