import gzip
import os
import shutil

import numpy as np
import pandas as pd
import pytest

from umlsim.io.vectors import read_vectors
from umlsim_common import locations
from umlsim_common.errors import ConsentNeeded, InputError, LimitExceeded, NameInUse, StaleData
from umlsim_cypher.entry import VectorsEntry
from umlsim_cypher.library import query

VECTORS = {"heart": [1, 0, 0], "disease": [0, 2, 0], "Kidney": [0, 0.5, 1.5], "café": [-1, 0.25, 3]}
M = "embedding:vectors=own"


def lines(vectors, separator=" ", end="\n"):
    return "".join(separator.join(map(str, [key, *row])) + end for key, row in vectors.items()).encode()


def packed(vectors, end=b"\n"):
    return b"".join(f"{key} ".encode() + np.array(row, "<f4").tobytes() + end for key, row in vectors.items())


def cosine(x, y):
    return pytest.approx(np.dot(x, y) / np.linalg.norm(x) / np.linalg.norm(y), abs=1e-6)


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (path := tmp_path / "vectors").write_bytes(content)
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        b"4 3\n" + lines(VECTORS),
        b"\xef\xbb\xbf4 3\r\n" + lines(VECTORS, end=" \r\n") + b"\r\n",
        b"4 3\n" + lines(VECTORS, "\t"),
        b"\n4\t3\n" + lines(VECTORS, "\t"),
        lines(VECTORS),
        b"\n" + lines(VECTORS),
        b"4 3\n" + packed(VECTORS),
        gzip.compress(b"4 3\n" + packed(VECTORS, b""), mtime=0),
        lines(VECTORS, "\t"),
        b'"","V1","V2","V3"\n' + lines(VECTORS, ","),
        pd.DataFrame(VECTORS).T.to_csv().encode(),
        pd.DataFrame(VECTORS).T.to_csv(index_label="word").encode(),
        pd.DataFrame(VECTORS).T.add_prefix("d").reset_index().to_parquet(),
    ],
    ids=range(13),
)
def test_every_format_reads_the_same(saved, content):
    keys, values = read_vectors(saved(content))
    assert dict(zip(keys.to_pylist(), values.tolist(), strict=True)) == VECTORS


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        (b"", InputError, "empty"),
        (b"0 3\n", InputError, "no vectors"),
        (b"5 3\n" + lines(VECTORS), InputError, "has 5 vectors, and has 4"),
        (b"4 3\n" + packed(VECTORS)[:-6], InputError, "has 4 vectors, and has 3"),
        (b"2 3\na 1 2 3\nb 1 2\n", InputError, "line 3: expected a word and 3 numbers"),
        (b"2 2\na 1 2\nb 1.5 2.5 3.5\n", InputError, "line 3: expected a word and 2 numbers"),
        (b"2 2\na 1 2\nb 1 two\n", InputError, "line 3: 'two' is not a number"),
        (b"a 1 2\nb 1 nan\n", InputError, "'b' has a missing or infinite"),
        (b"word,x,y\na,1,2\nb,1,\n", InputError, "'b' has a missing or infinite"),
        (b"heart\nkidney\n", InputError, "no vectors"),
        (b"heart " + b"12 " * 300 + b"NA\n", InputError, "no vectors"),
        (b"1 5000\n", LimitExceeded, "4,096"),
        (b"900000000 300\n", LimitExceeded, "past the limit"),
    ],
    ids=range(13),
)
def test_bad_files_are_refused(saved, content, error, message):
    with pytest.raises(error, match=message):
        read_vectors(saved(content))


def test_long_rows_and_a_first_key_of_two_words(saved):
    row = [-0.012345678901234567] * 4096
    assert (read_vectors(saved(lines({"heart": row, "lung": row})))[1] == np.float32([row, row])).all()
    keys, values = read_vectors(saved(b"2 2\n" + lines({"café crème": [1, 2], "lung": [3, 4]})))
    assert (keys.to_pylist(), values.tolist()) == (["café crème", "lung"], [[1, 2], [3, 4]])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="This system has no named pipes.")
def test_a_pipe_is_refused_and_not_read_from_its_middle(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="ordinary file"):
        read_vectors(tmp_path / "pipe")


def test_word_vectors_make_concepts_and_texts(fresh, saved):
    fresh.add_vectors("own", saved(lines(VECTORS)))
    assert fresh.registered("vectors")[["dimensions", "concepts"]].to_numpy().tolist() == [[3, 3]]
    assert fresh.similarity("ORG:2", "ORG:6", M) == cosine([1, 2, 0], [0, 2.5, 1.5])
    assert fresh.similarity("kidney", "Café heart", M) == cosine([0, 0.5, 1.5], [0, 0.25, 3])
    assert fresh.score(["Eczema"], ["ORG:2"], M)["note"][0] == "ORG:10 has no vector"


def test_concept_vectors_by_id_or_term(db, fresh, saved):
    vectors = {"heart_attack": [9, 9], "ORG:3": [1, 0], "ORG_4": [3, 4], "hematuria": [0, 1], "ORG:7": [0, 2]}
    fresh.add_vectors("own", saved(lines(vectors)))
    near = fresh.nearest("ORG:4", M)
    assert near["id"].tolist() == ["ORG:7", "ORG:8", "ORG:3"]
    assert near["score"].tolist() == pytest.approx([0.8, 0.8, 0.6], abs=1e-6)
    assert fresh.similarity("stones in the kidneys", "ORG:4", M) == pytest.approx(0.8, abs=1e-6)

    fresh.store_vectors()
    found = db.cypher(query("embedding_neighbours"), taxonomy=fresh.name, vectors="own", a="ORG:4", k=10)
    assert found["id"].tolist() == ["ORG:7", "ORG:8", "ORG:3"]


def test_a_phrase_that_is_a_key_has_its_own_vector(fresh, saved):
    vectors = {"rash": [1, 0], "red_rash": [3, 4], "Itchy rash": [0, 1], "itchy_rash": [5, 5], "b-12": [4, 3]}
    fresh.add_vectors("own", saved(lines(vectors, "\t")))
    found = fresh.score(["red rash", "ITCHY  rash", "B-12"], ["itchy rash", "ORG:11", "ORG:11"], M)
    assert found[M].tolist() == pytest.approx([0.8, 0, 0.8], abs=1e-6)
    assert not found["note"].str.contains("composed").any()


@pytest.mark.parametrize("end", [b"\n", b""])
@pytest.mark.parametrize(("count", "dimensions"), [(1, 3), (2, 2), (4, 3), (50, 100)])
def test_float64_binary_is_refused(saved, count, dimensions, end):
    for seed in range(20):
        rows = np.random.default_rng(seed).standard_normal((count, dimensions))
        body = b"".join(b"w%d " % i + row.tobytes() + end for i, row in enumerate(rows))
        with pytest.raises(InputError, match="float64"):
            read_vectors(saved(b"%d %d\n" % (count, dimensions) + body))


def test_replacing_and_dropping(fresh, saved):
    fresh.add_vectors("own", saved(b"ORG:3 1 0\nORG:4 0 1\n"))
    with pytest.raises(NameInUse):
        fresh.add_vectors("own", saved(b"ORG:3 1 0\nORG:4 1 0\n"))
    with pytest.raises(InputError, match="Nothing in"):
        fresh.add_vectors("own", saved(b"C0000001 1 0\n"), replace=True)
    with pytest.raises(InputError, match="learns by itself"):
        fresh.add_vectors("vocabulary", saved(b"ORG:3 1 0\n"))
    assert fresh.similarity("ORG:3", "ORG:4", M) == 0

    fresh.add_vectors("own", saved(b"ORG:3 1 0\nORG:4 -2 0\n"), replace=True)
    assert fresh.score(["ORG:3"], ["ORG:4"], M, store="by own vectors")[M][0] == -1
    folder = locations.corpora() / fresh._engine.snapshot.named(VectorsEntry, "own").key
    with pytest.raises(ConsentNeeded):
        fresh.drop("vectors", "own")
    fresh.drop("vectors", "own", force=True)
    assert not folder.exists()


def test_a_missing_file_is_named(fresh, saved):
    fresh.add_vectors("own", saved(lines(VECTORS)))
    shutil.rmtree(locations.corpora() / fresh._engine.snapshot.named(VectorsEntry, "own").key)
    with pytest.raises(StaleData, match="UMLSIM_CORPORA"):
        fresh.similarity("ORG:2", "ORG:6", M)
