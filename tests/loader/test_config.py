import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import GOLDEN
from umlsim_common.errors import InputError
from umlsim_loader.config import Config, Selection, read_config

ISA = Config(Selection(("MINICT",)), Selection(("PAR", "CHD")), Selection(("isa", "inverse_isa")))


def read(folder, content):
    (folder / "my.config").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_config(folder / "my.config")


def test_the_perls_files():
    assert read_config(GOLDEN / "config" / "isa.config") == ISA
    everything = Selection((), exclude=True)
    assert read_config(GOLDEN / "config" / "def-all.config") == Config(sabdef=everything, reldef=everything)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_as_it_was_typed(tmp_path, end):
    lines = [
        "\ufeff# mine",
        " sab::Include minict ",
        "",
        "REL :: include PAR, # up",
        "Rel\t::\tINCLUDE chd,par",
    ]
    assert read(tmp_path, end.join([*lines, "RELA :: include ISA , inverse_isa"])) == ISA


def test_a_selection_among_what_is_present(tmp_path):
    config = read(tmp_path, "SAB :: exclude msh\nREL :: include PAR, RB\nSABDEF :: include MSH, umls_all")
    assert config.sab.among(["NCI", "MSH", "HL7V2.5"]) == ["HL7V2.5", "NCI"]
    assert config.rel.among({"PAR", "CHD"}) == ["PAR"]
    assert config.sabdef.among({"NCI", "MSH"}) == ["MSH", "NCI"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"REL include PAR", "is not like"),
        (b"REL :: PAR", "is not like"),
        (b"REL :: include ,", "is not like"),
        (b"REL :: include P\xc4R", "is not like"),
        (b"REL :: include PAR RELA :: include isa", "is not like"),
        (b"RELS :: include PAR", "'RELS' is not a key"),
        (b"SAB :: exclude NCI", "both an include and an exclude"),
        (b"REL :: exclude UMLS_ALL", "leaves nothing"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(InputError, match=rf"my\.config, line 3: .*{message}"):
        read(tmp_path, b"SAB :: include MSH\n\n" + line)


def test_a_file_that_cannot_be_used(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_config(tmp_path / "nowhere")
    with pytest.raises(InputError, match="has no settings"):
        read(tmp_path, "# nothing\n")
    with pytest.raises(InputError, match="is not UTF-8 text"):
        read(tmp_path, "SAB :: include MSH".encode("utf-16-le"))
    assert read(tmp_path, "SAB :: include MSH\r\n".encode("utf-16")).sab.values == ("MSH",)
    with pytest.raises(InputError, match="is not like"):
        read(tmp_path, "SAB :: include" + " " * 900_000 + "?")
    with pytest.raises(InputError, match="over the limit"):
        read(tmp_path, "x" * 2_000_000)


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(
        st.sampled_from(["SAB :: include ", "rel", "::", " exclude ", "MSH", *",#\n\r\0é "]), max_size=12
    )
)
def test_any_text_gives_a_config_or_a_clear_error(tmp_path_factory, pieces):
    try:
        assert read(tmp_path_factory.getbasetemp(), "".join(pieces)) != Config()
    except InputError as error:
        assert "my.config" in str(error)
