"""Tables of documents, as other programs export them."""

import pytest

from umlsim.io.documents import table
from umlsim_common.errors import InputError, InputWarning
from umlsim_common.files import InputFile


def read(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    assert table.recognises(InputFile(path))
    parts = table.read(InputFile(path), {"Aorta"}.__contains__)
    return [(row["texts"], row["tags"]) for part in parts for row in part.to_pylist()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "a b", "tags": ["Aorta", "Bell\'s, Left"]}\n{"text": "c", "tags": []}\n'),
        ("a.csv", 'text,tags\na b,"[\'Aorta\', ""Bell\'s, Left""]"\nc,[]\n'),
        ("a.txt", "text\ttags\r\na b\tAorta; Bell's, Left\r\nc\t\r\n".encode("utf-16")),
        ("a.csv", '```csv\ntext,tags\na b,"Aorta; Bell\'s, Left"\nc,\n```\n'),
    ],
    ids=["JSON Lines", "pandas", "Unicode Text", "Markdown"],
)
def test_the_way_of_saving_changes_no_document(tmp_path, name, content):
    assert read(tmp_path / name, content) == [(["a b"], ["Aorta", "Bell's, Left"]), (["c"], [])]


def test_text_that_a_stray_tab_cuts_off_is_reported(tmp_path):
    with pytest.warns(InputWarning, match="left out column 3, which has no header and holds 'and fever'"):
        documents = read(tmp_path / "a.tsv", "id\ttext\nn1\tchest pain\tand fever\nn2\tcough\n")
    assert documents[0][0] == ["chest pain"]


def test_damaged_json_is_not_read_as_lines_of_text(tmp_path):
    with pytest.raises(InputError, match="line 1 is not valid JSON"):
        read(tmp_path / "a.jsonl", '// exported\n{"text": "a b"}\n')
