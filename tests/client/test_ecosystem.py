"""The library among its neighbours: pandas, polars, other processes and the shell."""

import multiprocessing
import pickle
import subprocess
import sys
from functools import partial

import joblib
import pandas as pd
import polars as pl
import pytest
from distributed import Client

import umlsim
from support import write_obo
from umlsim import InputError, NotFound

PARENTS = {"E:1": [], "E:2": ["E:1"], "E:3": ["E:1"], "E:4": ["E:2"], "E:5": ["E:2"], "E:6": ["E:3"]}
IDS = list(PARENTS)


@pytest.fixture(scope="module")
def small(db, tmp_path_factory):
    path = write_obo(tmp_path_factory.mktemp("small") / "small.obo", PARENTS)
    path.write_text(path.read_text().replace("\n", "\ndata-version: 2031-05-06\n", 1))
    yield db.load(path, "ecosystem")
    db.drop_vocabulary("ecosystem", force=True)


@pytest.mark.parametrize(
    "index", [[5, 3, 1, 0, 2, 4], list("aabbcc"), pd.MultiIndex.from_product([[0, 1], [1, 2, 3]])]
)
def test_results_keep_the_index_of_a_series(small, index):
    frame = pd.DataFrame({"x": IDS, "y": ["E:4"] * 6}, index).sort_values("x", ascending=False)[1:]
    expected = [small.similarity(x, "E:4") for x in frame.x]
    frame["both"] = small.score(frame.x, frame.y)["lin"]
    frame["second"] = small.score(list(frame.x), frame.y)["lin"]
    frame["sets"] = small.score_sets(frame.x.map(lambda x: [x]), [["E:4"]] * 5)["score"]
    assert frame.both.tolist() == frame.second.tolist() == frame.sets.tolist() == expected


def test_sides_whose_order_is_unclear_are_refused(small, tmp_path):
    ids = pd.Series(IDS)
    with pytest.raises(InputError, match="different indexes"):
        small.score(ids, ids[::-1])
    with pytest.raises(InputError, match="different indexes"):
        small.score_sets(pd.Series({"p": IDS, "q": IDS}), pd.Series({"q": IDS, "p": IDS}))
    with pytest.raises(InputError, match="no order"):
        small.score(IDS, set(IDS))
    with pytest.raises(InputError, match="no order"):
        small.score_sets({("E:1",), ("E:2",)}, [IDS, IDS])
    with pytest.raises(InputError, match="no order"):
        small.write_matrix(tmp_path / "bare.npy", set(IDS))
    assert small.matrix(set(IDS)).loc["E:4", "E:4"] == 1
    assert small.score_sets([set(IDS)], [IDS])["score"][0] == 1


def test_grouped_series_and_polars(small):
    long = pd.DataFrame({"set": list("qqpp"), "concept": ["E:4", "E:5", "E:3", "E:6"]})
    grouped = long.groupby("set")["concept"].agg(list)
    assert small.rank_sets(["E:4"], grouped).equals(small.rank_sets(["E:4"], grouped.to_dict()))
    for table in long, pl.from_pandas(long):
        assert small.rank_sets(["E:4"], table).equals(small.rank_sets(["E:4"], grouped))

    frame = pl.DataFrame({"a": IDS, "b": ["E:4"] * 6, "rating": [1.0, 3.0, 1.5, 5.0, 4.0, 0.5]})
    assert small.score(frame["a"].cast(pl.Categorical), frame["b"]).equals(small.score(IDS, ["E:4"] * 6))
    lists = pl.Series(grouped.tolist())
    assert small.score_sets(lists, lists)["score"].tolist() == [1, 1]
    assert small.evaluate(frame).equals(small.evaluate(frame.to_pandas()))


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_a_table_is_not_taken_for_a_list(small, table):
    frame = table({"a": IDS, "b": IDS})
    for call in small.score, small.score_sets, small.matrix:
        with pytest.raises(InputError, match=r"list"):
            call(frame, frame)


def test_an_unknown_kind_lists_the_kinds(small):
    with pytest.raises(NotFound, match="Known: corpus, gloss"):
        small.registered("corpora")
    with pytest.raises(NotFound, match="Known: corpus, gloss"):
        small.drop("corpora", "notes")


def ancestors_in_child(taxonomy, concept, results):
    results.put((concept, {len(taxonomy.ancestors(concept)) for _ in range(30)}))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks safely.")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_children_and_their_parent_query_at_once(small):
    expected = {concept: {len(small.ancestors(concept))} for concept in IDS[:4]}
    forking = multiprocessing.get_context("fork")
    results = forking.Queue()
    for concept in expected:
        forking.Process(target=ancestors_in_child, args=(small, concept, results), daemon=True).start()
    assert {len(small.ancestors("E:6")) for _ in range(30)} == {3}
    assert dict(results.get(timeout=120) for _ in expected) == expected
    with forking.Pool(2) as pool:
        scores = pool.map_async(partial(small.similarity, "E:4"), IDS).get(120)
    assert scores == [small.similarity("E:4", concept) for concept in IDS]


def test_joblib_and_dask(db, small):
    expected = [small.similarity("E:4", concept) for concept in IDS]
    assert joblib.Parallel(2)(joblib.delayed(small.similarity)("E:4", c) for c in IDS) == expected
    with Client(n_workers=1, host="127.0.0.1", dashboard_address=None) as client:
        assert client.gather(client.map(small.similarity, ["E:4"] * 6, IDS)) == expected
        assert client.submit(db.cypher, "RETURN 7 AS n").result()["n"][0] == 7


def test_a_pickle_holds_a_password_only_if_nothing_else_does(db, small, monkeypatch):
    user, password = db.graph.auth
    assert password.encode() not in pickle.dumps([db, small])
    assert pickle.loads(pickle.dumps(small)).similarity("E:4", "E:5") == small.similarity("E:4", "E:5")
    with umlsim.connect(db.graph.uri, (user, password)) as outside:
        with pickle.loads(pickle.dumps(outside)) as copy:
            assert copy.cypher("RETURN 7 AS n")["n"][0] == 7
        monkeypatch.setenv("NEO4J_PASSWORD", password)
        pickled = pickle.dumps(outside)
    assert password.encode() not in pickled
    for _ in range(2):  # a task that closes its copy does not spoil the next task's
        with pickle.loads(pickled) as copy:
            assert copy.cypher("RETURN 7 AS n")["n"][0] == 7


def shell(arguments):
    command = f'"$0" -m umlsim {arguments}'
    return subprocess.run(["sh", "-c", command, sys.executable], capture_output=True, text=True, check=False)


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a POSIX shell.")
def test_closed_streams_and_the_release_that_was_used(small):
    quiet = shell("nearest 'TERM e:4' -k 1 -t ecosystem 2>&-")
    assert [line.split(",")[0] for line in quiet.stdout.splitlines()] == ["id", "E:2"]
    unseen = shell("score E:4 E:5 -t ecosystem >&-")
    assert (unseen.returncode, unseen.stderr) == (0, "Taxonomy: ecosystem. Release: ecosystem 2031-05-06.\n")
    unfed = shell("score --pairs - -t ecosystem <&-")
    assert unfed.returncode == 1
    assert len(unfed.stderr.splitlines()) == 1
    assert "empty" in unfed.stderr
