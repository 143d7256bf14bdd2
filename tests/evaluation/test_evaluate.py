"""Evaluating, comparing and sweeping, on the invented UMLS."""

import io
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from typer.testing import CliRunner

from support import GOLDEN
from umlsim import InputError
from umlsim.cli import app
from umlsim.evaluation.evaluate import compare, evaluate, sweep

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
    result = evaluate(golden["msh"]._engine, RATINGS, ["jcn", "jcn:distance"])
    assert result["spearman"][0] == pytest.approx(result["spearman"][1]) and (result["pearson"] > 0).all()
    notes = " ".join(result.attrs["notes"])
    assert "jcn is infinite for 2 of" in notes and "jcn:distance is a distance" in notes


def test_measures_are_compared_on_the_pairs_that_both_score(golden, truth):
    result = compare(golden["msh"]._engine, RATINGS, ["path", "lin:ic=corpus", "cdist"])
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
        result = sweep(engine, RATINGS, measure, plot=tmp_path / "sweep.png")
        assert list(result["threshold"]) == engine.scorer(measure).candidate_thresholds()
        assert len(result) > 2 and (result["bigrams"].diff().iloc[1:] < 0).all()
        singly = evaluate(engine, RATINGS, [f"{measure}:threshold={t}" for t in result["threshold"]])
        pd.testing.assert_frame_equal(result.loc[:, "pairs":], singly.loc[:, "pairs":])
        assert list(result["threshold"][result["auto"]]) == [engine.scorer(measure).threshold]
        assert (tmp_path / "sweep.png").read_bytes().startswith(b"\x89PNG")

        arguments = ["evaluate", str(RATINGS), "-t", "swept", "-m", measure, "--thresholds", "0.01,7"]
        chosen = pd.read_csv(io.StringIO(CliRunner().invoke(app, arguments).stdout)).query("not auto")
        assert list(chosen["threshold"]) == [0.01, 7] and list(chosen["scored"] > 0) == [True, False]
    finally:
        db.drop_taxonomy("swept", force=True)


def test_known_concepts_without_a_score_give_a_row_that_says_so(golden):
    outside = pd.DataFrame({"a": ["hiccup"], "b": ["cough"], "score": [2]})
    row = golden["msh"].evaluate(outside).iloc[0]
    assert (row["pairs"], row["scored"]) == (1, 0) and np.isnan(row["spearman"])


def test_refusals(golden, tmp_path):
    engine, strangers = (
        golden["msh"]._engine,
        pd.DataFrame({"a": ["C7777777"], "b": ["C8888888"], "score": [1]}),
    )
    with pytest.raises(InputError, match=r"none of the 1 pairs.*C7777777.*--terms"):
        evaluate(engine, strangers, "lin")
    with pytest.raises(InputError, match="at least two"):
        compare(engine, RATINGS, ["lin", "lin"])
    with pytest.raises(InputError, match="lin has no threshold"):
        sweep(engine, RATINGS, "lin")
    with pytest.raises(InputError, match="must end in"):
        evaluate(engine, RATINGS, "lin", plot=tmp_path / "plot.doc")


def test_the_scatter_plot_has_a_point_for_each_scored_pair(golden, tmp_path):
    result = evaluate(golden["msh"]._engine, RATINGS, ["path", "jcn"], plot=tmp_path / "plot.svg")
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
