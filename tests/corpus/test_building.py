import gzip
import json
import math
import shutil
from collections import Counter
from itertools import product

import pytest
from typer.testing import CliRunner

from support import GOLDEN
from umlsim.arrays import sparse
from umlsim.cli import app
from umlsim.io.documents import document
from umlsim.resources.corpus import batches, counting, totals
from umlsim.resources.corpus.store import open_corpus
from umlsim_common import locations
from umlsim_common.errors import InputError, NameInUse, NotFound, StaleData


def cells(matrix, rows, columns):
    return {(rows[row], columns[column]): count for (row, column), count in matrix.todok().items()}


@pytest.mark.parametrize("cramped", [False, True])
def test_counts_after_revisions_equal_those_by_brute_force(organs, library, tmp_path, monkeypatch, cramped):
    if cramped:
        limits = (counting, "BAND_CELLS"), (sparse, "CELLS_HELD"), (totals, "MAX_UNMERGED_WORDS")
        for module, limit in *limits, (document, "PART_DOCUMENTS"), (batches, "BATCH_BYTES"):
            monkeypatch.setattr(module, limit, 17)
    base, update, last = library.invent(1, 60), library.invent(2, 30, first=50), library.invent(3, 1, first=3)
    base[55] = "withdrawn wording", "", [6]
    library.write(tmp_path / "n8.xml.gz", base)
    library.write(tmp_path / "n9.xml", update, deleted=[3, 4, 51, 9999])
    library.write(tmp_path / "n10.xml", last)
    organs.add_corpus("c", tmp_path, window=2)

    standing = [record for pmid, record in (base | update | last).items() if pmid not in (4, 51)]
    corpus, concepts = open_corpus(organs._engine.snapshot, None), range(9)
    words = corpus.words.to_pylist()
    texts = [[[w for w in text.split() if w not in ("the", "of")] for text in r[:2]] for r in standing]
    assert corpus.documents == len(standing) == 77
    assert dict(zip(words, corpus.word_counts, strict=True)) == Counter(w for a, b in texts for w in a + b)
    pairs = (zip(text, text[step:], strict=False) for both in texts for text in both for step in (1, 2))
    assert cells(corpus.bigrams(), words, words) == Counter(pair for some in pairs for pair in some)
    for mentions in False, True:
        together, language = Counter(), Counter()
        for (*_, tags), (title, abstract) in zip(standing, texts, strict=True):
            named = {n for n, name in enumerate(library.names) if name.lower() in title + abstract}
            own = {*tags, *named} if mentions else tags
            together.update(product(own, own))
            language.update(product(own, title + abstract))
        assert cells(corpus.cooccurrence(mentions), concepts, concepts) == together
        assert cells(corpus.language_models(mentions), concepts, words) == language
    share = together[0, 0] / sum(together[n, n] for n in concepts)
    assert organs.similarity("Aorta", "Aorta", "res:ic=c") == pytest.approx(-math.log10(share))


def test_a_revision_can_move_a_citation_out_of_the_years(organs, library, tmp_path, capsys):
    library.write(tmp_path / "1.xml", library.invent(1, 10), year=2001)
    library.write(tmp_path / "2.xml", library.invent(2, 3), year=2005)
    library.write(tmp_path / "3.xml", library.invent(3, 2, first=20), year="")
    organs.add_corpus("c", tmp_path, years="2000-2004")
    assert organs.registered("corpus")[["documents", "years"]].to_numpy().tolist() == [[7, "2001-2001"]]
    assert "Left out 3 of other years. Left out 2 with no year." in capsys.readouterr().err


def test_a_damaged_file_changes_nothing_and_the_next_run_resumes(organs, library, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 0)
    # The smallest is read last.
    files = [library.write(tmp_path / f"{n}.xml.gz", library.invent(n, 60 // n, 10 * n)) for n in (1, 2, 3)]
    organs.add_corpus("c", files)
    before, sound = library.files(organs, "c"), files[2].read_bytes()
    old_folder = open_corpus(organs._engine.snapshot, "c").folder
    files[2].write_bytes(gzip.compress(gzip.decompress(sound)[:-30]))
    with pytest.raises(InputError, match=r"3\.xml\.gz, line .* cut short"):
        organs.add_corpus("c", files, replace=True)
    assert library.files(organs, "c") == before
    assert list(locations.corpora().glob(f"unfinished/*/{organs.name}.c"))

    files[2].write_bytes(sound)
    read, read_documents = [], batches.read_documents
    monkeypatch.setattr(
        batches, "read_documents", lambda file: read.append(file.path) or read_documents(file)
    )
    organs.add_corpus("c", files, replace=True)
    assert read == files[2:]
    assert library.files(organs, "c") == before
    assert not old_folder.exists()
    assert not list(locations.corpora().glob(f"unfinished/*/{organs.name}.c"))


def test_work_done_under_other_options_is_not_taken_up(organs, library, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 0)
    sound = library.write(tmp_path / "1.xml", {1: ("the aorta", "", [])})
    (tmp_path / "2.xml").write_text("<PubmedArticleSet>")
    with pytest.raises(InputError, match=r"2\.xml"):
        organs.add_corpus("c", tmp_path)
    organs.add_corpus("c", sound, stoplist=None)
    assert open_corpus(organs._engine.snapshot, "c").words.to_pylist() == ["aorta", "the"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("cough and fever", {}, "No concept of the taxonomy"),
        ("\n", {}, "no documents"),
        ("aorta", {"years": 2000}, "no documents to count. Left out 1 with no year"),
        ("aorta", {"window": 0}, "window"),
        ("aorta", {"stoplist": "absent.txt"}, "Cannot read absent.txt"),
    ],
)
def test_a_useless_corpus_is_refused(organs, tmp_path, text, options, message):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        organs.add_corpus("c", tmp_path, **options)
    assert organs.registered("corpus").empty


def test_choosing_a_corpus(organs, tmp_path):
    with pytest.raises(NotFound, match="has no corpus"):
        organs.similarity("Aorta", "Femur", "dice")
    for name, text in ("one", "aorta femur"), ("two", "aorta\nfemur"):
        (tmp_path / name).write_text(text)
        organs.add_corpus(name, tmp_path / name)
    assert [organs.similarity("Aorta", "Femur", f"dice:corpus={name}") for name in ("one", "two")] == [1, 0]
    with pytest.raises(InputError, match=r"several corpora \(one, two\)"):
        organs.similarity("Aorta", "Femur", "dice")
    with pytest.raises(NameInUse):
        organs.add_corpus("one", tmp_path / "two")
    for name in "seco", "../up":
        with pytest.raises(InputError, match="name"):
            organs.add_corpus(name, tmp_path / "two")


def test_files_that_are_newer_damaged_or_absent(organs, tmp_path):
    (tmp_path / "a.txt").write_text("aorta femur")
    organs.add_corpus("c", tmp_path)
    corpus = open_corpus(organs._engine.snapshot, "c")
    (corpus.folder / "bigrams.counts.npy").write_bytes(b"")
    with pytest.raises(StaleData, match="damaged"):
        corpus.bigrams()
    (corpus.folder / "corpus.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(StaleData, match="newer umlsim"):
        open_corpus(organs._engine.snapshot, "c")
    shutil.rmtree(corpus.folder)
    with pytest.raises(StaleData, match="UMLSIM_CORPORA"):
        open_corpus(organs._engine.snapshot, "c")


def test_headings_reach_the_umls_through_source_codes(db, golden, library, tmp_path):
    atoms = [line.split("|") for line in (GOLDEN / "umls" / "MRCONSO.RRF").read_text("utf-8").splitlines()]
    (a, code_a), (b, code_b) = [(atom[0], atom[13]) for atom in atoms if atom[11:13] == ["MSH", "MH"]][1:3]
    path = library.write(tmp_path / "a.xml", {1: ("x1", "", [0, 1]), 2: ("x2", "", [0])})
    path.write_text(path.read_text().replace('"D000000"', f'"{code_a}"').replace('"D000001"', f'"{code_b}"'))
    taxonomy = db.add_taxonomy("corpus_umls", "mini", sources=["MSH"])
    taxonomy.add_corpus("c", path)
    assert taxonomy.similarity(a, b, "jaccard") == 0.5
    taxonomy.drop("corpus", "c")


def test_the_commands(organs, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(app, ["corpus", *arguments, "-t", organs.name], catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    (tmp_path / "a.txt").write_text("aorta pains\nfemur")
    run("add", "c", str(tmp_path), "--stem")
    assert [(row["name"], row["documents"]) for row in json.loads(run("list", "--format", "json"))] == [
        ("c", 2)
    ]
    run("drop", "c")
    assert json.loads(run("list", "--format", "json")) == []
