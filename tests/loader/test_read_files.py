"""Opening files, the limits, and what is refused by name."""

import bz2
import gzip
import lzma
import zipfile

import pytest

from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.files import MB, InputFile, line_blocks, list_files, text_lines, xml_records
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions

TEXT = b"".join(b"line %d\n" % number for number in range(1, 5001))


def saved(folder, content, name="file"):
    (folder / name).write_bytes(content)
    return InputFile(folder / name)


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_known_by_content_and_progress_adds_up(tmp_path, compress):
    file, amounts = saved(tmp_path, compress(TEXT)), []
    assert b"".join(file.chunks(amounts.append)) == TEXT
    assert sum(amounts) == file.size


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_compressed_file_cut_short_is_named(tmp_path, compress):
    with pytest.raises(InputError, match=r"half\.gz is cut short"):
        list(text_lines(saved(tmp_path, compress(TEXT)[:-30], "half.gz")))


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("size", [3, 4, 5, 64])
def test_lines_are_whole_wherever_a_chunk_ends(tmp_path, end, size):
    blocks = list(
        line_blocks(saved(tmp_path, b"\xef\xbb\xbf" + end.join([b"ab", b"", b"cde", b"f"])), size=size)
    )
    assert b"".join(block for _, block in blocks) == b"ab\n\ncde\nf"
    assert blocks[-1] == (4, b"f")


def test_a_zip_is_streamed_and_never_extracted(tmp_path):
    members = {"../../out.txt": TEXT, "a/b/inner.txt.gz": gzip.compress(TEXT), "__MACOSX/._inner.txt": b""}
    files = list_files(zipped(tmp_path / "release", members))
    assert {file.name: b"".join(file.chunks()) for file in files} == {"out.txt": TEXT, "inner.txt": TEXT}
    assert [path.name for path in tmp_path.rglob("*")] == ["release"]


def test_a_zip_cut_short_is_named(tmp_path):
    path = zipped(tmp_path / "release.zip", {"a": TEXT})
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match=r"release\.zip is a zip that is cut short"):
        list_files(path)


def test_limits(tmp_path):
    with pytest.raises(LimitExceeded, match="line 5,001: longer than the limit of 1 MB"):
        list(text_lines(saved(tmp_path, TEXT + b"x" * (MB + 1))))
    with pytest.raises(LimitExceeded, match="200 times its size"):
        list(saved(tmp_path, gzip.compress(b"\n" * 33 * MB)).chunks())
    with pytest.raises(LimitExceeded, match="limit of 16 MB"):
        list(xml_records(saved(tmp_path, b"<s><r>" + (b"<a>" + b"x" * MB + b"</a>") * 17), ["r"]))
    with pytest.raises(InputError, match=r"line 1: .*depth"):
        list(xml_records(saved(tmp_path, b"<a>" * 300 + b"</a>" * 300), ["r"]))


def test_a_large_bomb_is_refused_near_its_start(tmp_path):
    chunks = []
    with pytest.raises(LimitExceeded, match="expands"):
        chunks.extend(map(len, saved(tmp_path, gzip.compress(bytes(MB)) * 5000).chunks()))
    assert sum(chunks) < 200 * MB


def test_every_xml_record_is_whole_wherever_a_chunk_ends(tmp_path):
    texts = [str(n) * (n * 997 % 5000) for n in range(1, 200)]
    records = "".join(f"<set><r><a>{text}</a><b/></r></set>" for text in texts)
    file = saved(tmp_path, f"<s>{records}</s>".encode())
    assert [(r[0].text, len(r)) for r in xml_records(file, ["r"])] == [(text, 2) for text in texts]
    with pytest.raises(InputError, match=r"line 2: .*inside another"):
        list(xml_records(saved(tmp_path, b"<s><r>\n<r/></r></s>"), ["r"]))


def test_xml_reads_no_dtd_and_no_outside_entity(tmp_path):
    dtd = saved(tmp_path, b"<!not a DTD", "other.dtd").path.as_uri()
    file = saved(tmp_path, f'<!DOCTYPE s SYSTEM "{dtd}"><s><r>a &amp;<!-- c --> b</r><r>c</r></s>'.encode())
    assert [record.text for record in xml_records(file, ["r"])] == ["a & b", "c"]

    other = saved(tmp_path, b"private", "other.txt").path.as_uri()
    file = saved(tmp_path, f'<!DOCTYPE s [<!ENTITY e SYSTEM "{other}">]><s><r>&e;</r></s>'.encode())
    with pytest.raises(InputError, match="Entity 'e'"):
        list(xml_records(file, ["r"]))


def test_entities_cannot_grow_without_end(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    file = saved(tmp_path, f'<!DOCTYPE s [<!ENTITY e0 "ha">{entities}]><s><r>&e9;</r></s>'.encode())
    with pytest.raises(InputError, match="amplification"):
        list(xml_records(file, ["r"]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("desc2026.gz", b"\n<!DOCTYPE html><html><body>Not found", "is a web page"),
        ("d2025.bin", b"*NEWRECORD\nRECTYPE = D\n", "ASCII MeSH.*desc2026.gz"),
        ("umls-full.zip", {"2026AA-full/2026aa-1-meta.nlm": b"PK"}, r"\.nlm.*metathesaurus-full"),
        (
            "1-meta.nlm",
            {"META/MRCONSO.RRF.aa.gz": b"", "META/MRSTY.RRF.gz": b""},
            r"metathesaurus-full.*\.nlm",
        ),
        ("umls-mrconso.zip", {"MRCONSO.RRF": b""}, "names-only.*metathesaurus-full"),
        ("two.zip", {"a.obo": b"[Term]", "b.xml": b"<DescriptorRecordSet>"}, "one release at a time"),
        ("empty.obo", b"", "is empty"),
        ("pairs.csv", b"a,b\n", "no release in a known format"),
        ("absent", None, "Cannot read .*absent"),
    ],
)
def test_what_is_not_a_release_is_refused_by_name(tmp_path, name, content, message):
    if isinstance(content, dict):
        zipped(tmp_path / name, content)
    elif content is not None:
        saved(tmp_path, content, name)
    with pytest.raises(InputError, match=message):
        read_release([tmp_path / name], ReadOptions(tmp_path))
