"""Word vectors, the Perl's matrix and word lists, damaged at random: each is read soundly or refused."""

import random

import numpy as np
import pyarrow as pa
import pytest

from umlsim.io.vectors import read_vectors
from umlsim.io.word_matrix import read_matrix
from umlsim.text.pipeline import make_pipeline
from umlsim_common.errors import InputError
from umlsim_common.files import InputFile

pytestmark = pytest.mark.filterwarnings("error", "ignore::umlsim.InputWarning")  # only umlsim may warn

TRIES = 150
PIECES = [
    *(piece.encode() for piece in " \t\n\r\0\x1c:,.-+_/\\()[]*?|#0é٣²\u2028"),
    *(b"\xff", b"nan", b"inf", b"e99", b"e999", b"9" * 30, b"9" * 400, b"(?i)", b"\\Q", b"{1000}"),
]
INDEX = b"heart 1 0 12\nlung 2 12 10\nvein 3 0\n"
MATRIX = b"1: 2 5 3 1 \n2: 1 2.5 \n"
TEXT_VECTORS = "heart 1.5 -2 3e-1\ncafé 0 1 2\n".encode()


def vectors(path):
    keys, values = read_vectors(path)
    keys.validate(full=True)
    assert len(keys) == len(values) > 0 and values.dtype == np.float32 and np.isfinite(values).all()


def matrix(path, index=None):
    (other := path.with_name("other")).write_bytes(MATRIX if index else INDEX)
    words, cells = read_matrix(*map(InputFile, (other, path) if index else (path, other)))
    assert cells.shape == (len(words), len(words)) and cells.nnz and np.isfinite(cells.data).all()


def words(**files):
    tokens = make_pipeline(**files).tokenize(pa.array(["The heart attack of a café"], pa.large_string()))
    assert all(
        f"_{word}_" in "_the_heart_attack_of_a_café_" for word in tokens.words.take(tokens.ids).to_pylist()
    )


SAMPLES = {
    "word2vec": (vectors, b"2 3\n" + TEXT_VECTORS),
    "GloVe": (vectors, TEXT_VECTORS),
    "table": (vectors, b"word,x,y,z\n" + TEXT_VECTORS.replace(b" ", b",")),
    "binary": (vectors, b"2 2\n" + b"".join(k + np.float32([1, 2]).tobytes() for k in (b"a ", b"\nb "))),
    "matrix": (matrix, MATRIX),
    "index": (lambda path: matrix(path, index=True), INDEX),
    "stop list": (lambda path: words(stoplist=path), b"the\n/\\bof\\b/\n/^a$/i\n"),
    "compounds": (lambda path: words(compounds=path), b"heart_attack\nof a\n"),
}


def test_a_row_id_too_large_for_a_float(tmp_path):
    (tmp_path / "matrix").write_bytes(b"9" * 400 + MATRIX)
    with pytest.raises(InputError, match=r"line 1: .* is not like a matrix's"):
        matrix(tmp_path / "matrix")


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_mangled_file_is_read_or_refused_by_name(tmp_path, kind):
    (check, sample), dice, path, read = SAMPLES[kind], random.Random(kind), tmp_path / "mangled", 0
    for _ in range(TRIES):
        data = sample
        for _ in range(dice.randint(1, 3)):
            at = dice.randint(0, len(data))
            data = data[:at] + dice.choice([b"", dice.choice(PIECES)]) + data[at + dice.choice([0, 1, 5]) :]
        path.write_bytes(data)
        try:
            check(path)
            read += 1
        except InputError as error:
            assert str(tmp_path) in str(error) and "\n" not in str(error)
    assert read
