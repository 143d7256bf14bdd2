"""`umls-similarity`, against the Perl's recorded output and the expected scores."""

import re
import shlex
import subprocess
import sys

import pandas as pd
import pytest

from support import GOLDEN, write_obo
from umlsim import UmlsimError
from umlsim.perl.cli import command

RECORDED = dict(
    re.findall(
        r"(?m)^\$ umls-similarity\.pl (.*)\n((?:[^$].*\n)*)",
        (GOLDEN / "perl" / "cli" / "transcript.txt").read_text(encoding="utf-8"),
    )
)


@pytest.fixture(scope="module")
def vocabulary(db):
    """One of its own, since the program registers things."""
    db.load(GOLDEN / "umls", "perl")
    yield "perl"
    db.drop_vocabulary("perl", force=True)


@pytest.fixture
def run(vocabulary, capsys, monkeypatch):
    def run(line, *more, database=("--database", vocabulary)):
        capsys.readouterr()
        command([*database, *shlex.split(line), *map(str, more)])
        return capsys.readouterr()

    monkeypatch.chdir(GOLDEN)
    return run


def without_senses(text):
    """For `cold`, whose senses can tie."""
    return re.sub(r"cold\(C\d{7}\)", "cold(CUI)", text)


BY_PATH = [line for line in RECORDED if "--measure" not in line and "--allsenses" not in line]
BY_DICTIONARY = [line for line in RECORDED if "--dictfile" in line]
BY_GLOSS = [line for line in RECORDED if "def-paper" in line]
M = "--config config/msh.config"
# Worked by hand from the definitions: D = 9; cold (C9000147) and flu are siblings under a concept of depth 5.
OTHERWISE = {
    f"{M} --precision 2 --measure lch heart lung": "1.28<>heart(C9000103)<>lung(C9000111)\n",
    f"{M} --allsenses cold flu": (
        "0.2000<>cold(C9000146)<>flu(C9000148)\n0.3333<>cold(C9000147)<>flu(C9000148)\n"
    ),
    f"{M} --measure nam cold flu": "0.3010<>cold(C9000147)<>flu(C9000148)\n",
    f"{M} --measure nam C9000147 C9000148": "0.3010<>C9000147(Common Cold)<>C9000148(Influenza)\n",
    f"{M} --measure cdist --original cold flu": "2.0000<>cold(C9000147)<>flu(C9000148)\n",
    f"{M} --measure res --icfrequency side/msh.icfrequency --smooth heart lung": (
        "0.4913<>heart(C9000103)<>lung(C9000111)\n"
    ),
}


def test_every_recorded_command_is_tested():
    assert sorted([*BY_PATH, *BY_DICTIONARY, *BY_GLOSS, *OTHERWISE]) == sorted(RECORDED)
    assert len(RECORDED) == 21


@pytest.mark.parametrize("line", BY_PATH)
def test_path_output_is_the_perls(run, line):
    out, err = run(line)
    assert without_senses(out) == without_senses(RECORDED[line])
    assert "differs" not in err


@pytest.mark.parametrize("line", OTHERWISE)
def test_other_scores_are_ours_and_it_says_so(run, line):
    out, err = run(line)
    assert out == OTHERWISE[line]
    assert re.sub(r"\d", "0", out) == re.sub(r"\d", "0", RECORDED[line])
    assert "differs from UMLS::Similarity's" in err


@pytest.mark.parametrize("line", BY_GLOSS)
def test_gloss_output_has_the_perls_layout(run, line):
    out, err = run(line)
    ours, perls = (re.sub(r"(?m)^\d+\.\d{4}", "", without_senses(text)) for text in (out, RECORDED[line]))
    assert ours == perls and "differs" in err


@pytest.mark.parametrize("line", BY_DICTIONARY)
def test_a_dictionary_is_refused(run, line):
    with pytest.raises(UmlsimError, match="--dictfile is not supported"):
        run(line)


STOP, MATRIX = (
    "--stoplist side/stoplist.regex",
    "--vectorindex side/vector.index --vectormatrix side/vector.matrix",
)


@pytest.mark.parametrize(
    ("table", "column", "flags"),
    [
        ("mshrb", "wup", "--measure wup"),
        ("isa", "zhong:original", "--measure zhong --original"),
        ("both", "lin:seco", "--measure lin --intrinsic seco"),
        ("both", "jcn:corpus", "--measure jcn --icfrequency side/both.icfrequency"),
        ("both", "res:smooth", "--measure res --icpropagation side/both-smooth.icpropagation"),
        ("msh", "upath", "--undirected --realtime"),
        ("def-all", "lesk", "--measure lesk"),
        ("def-paper", "lesk:stop:compounds", f"--measure lesk {STOP} --compoundfile side/compounds.txt"),
        ("def-cui", "vector:stop", f"--measure vector {STOP} {MATRIX}"),
    ],
)
def test_flags_reach_the_expected_scores(run, table, column, flags):
    out, _ = run(f"--config config/{table}.config --infile input/pairs.txt --precision 10 {flags}")
    wanted = pd.read_csv(GOLDEN / "expected" / f"{table}.tsv", sep="\t")[column].fillna(-1)
    assert [float(line.split("<>")[0]) for line in out.splitlines()] == pytest.approx(list(wanted), abs=1e-8)


def test_with_no_config_glosses_hold_everything(run):
    pairs = "--measure lesk --infile input/pairs.txt"
    assert run(pairs).out == run(f"{pairs} --config config/def-all.config").out


def test_without_a_matrix_vector_uses_the_corpus(run, db, vocabulary):
    taxonomy = db.add_taxonomy("perl_counted", vocabulary, sources="MINICT")
    taxonomy.add_corpus("text", GOLDEN / "side" / "corpus.txt")
    wanted = f"{taxonomy.similarity('heart', 'lung', 'o2vector'):.4f}<>heart"
    for config in "", "--config config/def-paper.config":  # the default gloss has the paper's items
        out, _ = run(f"--measure vector {config} heart lung", database=["--taxonomy", taxonomy.name])
        assert out.startswith(wanted)


def test_files_are_registered_once_and_by_content(run, db, tmp_path):
    config, counts = tmp_path / "my.config", tmp_path / "counts"
    config.write_text("REL :: include CHD, PAR\r\nSAB :: include MINICT, MSH\r\n")
    counts.write_text("C9000103<>1\nC9000111<>1\nC9000121<>2\n")

    def score(config):
        out, err = run("--measure res heart heart --icfrequency", counts, "--config", config)
        return out[:6], re.search(r"by res:ic=(\w+) on the taxonomy '(\w+)'", err).groups()

    first, names = score(GOLDEN / "config" / "both.config")
    made = db.taxonomy(names[1]).registered("ic")
    assert (first, names) == score(config) and first == "0.6021"
    assert db.taxonomy(names[1]).registered("ic").equals(made)
    counts.write_text("C9000103<>1\nC9000111<>9\n")
    assert score(config)[0] == "1.0000"
    assert "'perl_msh'" in run(f"{M} heart lung").err


def test_a_vocabulary_without_msh_uses_its_own_taxonomy(run, db, tmp_path):
    db.load(write_obo(tmp_path / "x.obo", {"X:1": [], "X:2": ["X:1"], "X:3": ["X:1"]}), "perlobo")
    try:
        assert (
            run("X:2 X:3", database=["--database", "perlobo"]).out == "0.3333<>X:2(term X:2)<>X:3(term X:3)\n"
        )
    finally:
        db.drop_vocabulary("perlobo", force=True)


def test_perls_spellings_of_flags_and_no_password_shown(run):
    out, err = run("-user=root -PASS -hunter2 heart --meas=path -prec 1 --forcerun --t -- lung")
    assert out == "0.2<>heart(C9000103)<>lung(C9000111)\n"
    assert "No effect of --username, --password" in err and "No effect of --forcerun" in err
    assert "hunter2" not in err and "Scoring by" not in err


def test_a_matrix_tells_unknown_terms_from_unscored_ones(run, tmp_path):
    (tmp_path / "list").write_text("heart\nhiccup\nno such\n")
    assert run("--precision 1 --matrix --infile", tmp_path / "list").out.splitlines() == [
        "heart\thiccup\tno such\t",
        "heart\t1.0\t-1.0\t-1\t",
        "hiccup\t-1.0\t-1.0\t-1\t",
        "no such\t-1\t-1\t-1\t",
    ]


@pytest.mark.parametrize(
    "text", ["\ufeffheart<>lung\r\n\r\n", "heart<>lung<>flu<>cold", "3.5<>heart<>lung\n", "a,b\nheart,lung\n"]
)
def test_pairs_as_people_save_them(run, tmp_path, text):
    (tmp_path / "pairs").write_bytes(text.encode())
    assert run("--infile", tmp_path / "pairs").out == "0.2000<>heart(C9000103)<>lung(C9000111)\n"


def test_a_first_pair_of_unknown_terms_is_not_a_header(run, tmp_path):
    (tmp_path / "pairs").write_text("foo<>bar\nC9000103<>C9000111\n")
    assert run("--infile", tmp_path / "pairs").out.splitlines() == [
        "-1.0000<>foo<>bar",
        "0.2000<>C9000103(Heart)<>C9000111(Lung)",
    ]


def test_a_line_without_a_pair_stops_the_run_before_any_output(run, tmp_path, capsys):
    (tmp_path / "pairs").write_text("heart<>lung\nflu\ncold<>flu\n")
    with pytest.raises(UmlsimError, match="'flu' in data row 2"):
        run("--infile", tmp_path / "pairs")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("heart", "Give two concepts"),
        ("--pasword=hunter2 a b", r"^There is no flag --pasword\. See --help\.$"),
        ("--p=hunter2 a b", r"^--p could be --precision or --password or --port\.$"),
        ("--matrix a b", "--matrix needs --infile"),
        ("--stem=yes a b", "takes no value"),
        ("a b --config", "needs a value"),
        ("--precision x a b", "whole number"),
        ("--measure random a b", "no measure named 'random'"),
        ("--original a b", "--original does not apply to the measure path"),
        ("--measure wup --stem a b", "--stem does not apply"),
        ("--measure res --intrinsic seco --icfrequency f a b", "cannot go together"),
        ("--measure res --intrinsic zhou a b", "sanchez or seco"),
        ("--measure lch --undirected --realtime a b", "not for lch"),
        ("--st a b", "not supported"),
    ],
)
def test_refusals(run, line, message):
    with pytest.raises(UmlsimError, match=message):
        run(line)


def test_as_a_program(vocabulary):
    def program(*arguments):
        words = [sys.executable, "-m", "umlsim.perl", "-database", vocabulary, *arguments]
        return subprocess.run(words, capture_output=True, text=True, input="heart<>lung\n")

    assert program("--infile", "-").stdout == RECORDED["heart lung"]
    failed = program("heart")
    assert (failed.returncode, failed.stdout) == (1, "") and failed.stderr.startswith("umls-similarity: Give")
    assert "--icfrequency FILE" in program("--help").stdout
