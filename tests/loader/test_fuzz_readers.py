"""However a release is damaged, it gives sound tables or a one-line error."""

import random
import re

import pytest

from support import ROOT
from umlsim_common.errors import InputError
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions

ROUNDS = 40
FIELD = re.compile(rb"(?<=[|\t>])[^|\t<\r\n]*(?=[|\t<\r\n])|^[^|\t<\r\n]+(?=[|\t])", re.MULTILINE)
ODD = [b"", b"", b" ", b"0", b"-1", b"9" * 19, b".", b"*", b'"', b"\0", b"\xe9", "é".encode()]
BREAKS = [b"", b"\n", b"\r", b"|", b"\t", b"<", b"&"]

MESH = """<DescriptorRecordSet>
<DescriptorRecord><DescriptorUI>D1</DescriptorUI><DescriptorName><String>a</String></DescriptorName>
<TreeNumberList><TreeNumber>A01</TreeNumber><TreeNumber>C01.1</TreeNumber></TreeNumberList></DescriptorRecord>
<DescriptorRecord><DescriptorUI>D2</DescriptorUI><DescriptorName><String>b</String></DescriptorName>
<TreeNumberList><TreeNumber>A01.1</TreeNumber></TreeNumberList><SeeRelatedList><SeeRelatedDescriptor>
<DescriptorReferredTo><DescriptorUI>D1</DescriptorUI></DescriptorReferredTo></SeeRelatedDescriptor>
</SeeRelatedList></DescriptorRecord></DescriptorRecordSet>"""
RRF = {
    "MRCONSO.RRF": "C1|ENG|P||PF||Y|A1||||SRC|RHT|V-S|top||N||\n"
    "C2|ENG|P||PF||Y|A2||||S|PT|x|b||N||\nC3|SPA|P||PF||Y|A3||||T|PT|x|c||O||\n",
    "MRREL.RRF": "C2|||PAR|C1|||inverse_isa|||S||||N||\nC1|||CHD|C2|||isa|||S||||N||\n"
    "C2|||RO|C3|||has_x|||S||||N||\nC3|||RO|C2|||x_of|||S||||Y||\n",
    "MRDEF.RRF": "C2||||S|text|N||\n",
    "MRSTY.RRF": "C2|||Type|||\n",
    "MRRANK.RRF": "0002|S|PT|N|\n",
    "MRCUI.RRF": "C8||SY|||C9||\nC9||SY|||C3||\n",
}
SNAPSHOT = next((ROOT / "tests" / "data" / "rf2-invented").glob("*InventedRF2*")) / "Snapshot"
ICD = """<ICD10CM.tabular><version>1</version><chapter><name>1</name><desc>a (A00-B99)</desc>
<section id="A00-A09"><desc>b</desc><diag><name>A00</name><desc>c</desc>
<sevenChrDef><extension char="A">d</extension>
</sevenChrDef><diag><name>A00.1</name><desc>e</desc></diag></diag></section></chapter></ICD10CM.tabular>"""
OWL = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2002/07/owl#"
xmlns:s="http://www.w3.org/2000/01/rdf-schema#"><Class rdf:about="http://x/X_1"><s:label>a</s:label></Class>
<Class rdf:about="http://x/X_2"><s:label>b</s:label><s:subClassOf rdf:resource="http://x/X_1"/></Class>
<Class rdf:about="http://x/X_3"><s:label>c</s:label><deprecated>true</deprecated></Class></rdf:RDF>"""
# Tabs mark the fields that `damaged` may change.
TURTLE = """@prefix : <http://www.w3.org/2000/01/rdf-schema#> .
<X_1> :label "\ta\t" ; a :Class . <X_2> :label "\tb\t" ; :subClassOf <X_1>, [ :label "\tc\t" ] ."""
JSON = """{"graphs": [{"nodes": [{"id": "|1|", "lbl": "|a|"},
{"id": "|2|", "meta": {"xrefs": [{"val": "|b|"}]}}],
"edges": [{"sub": "|2|", "pred": "is_a", "obj": "|1|"}]}]}"""
RELEASES = {
    "ICD-10-CM": {"tabular.xml": ICD.encode()},
    "RDF/XML": {"x.owl": OWL.encode()},
    "Turtle": {"x.ttl": TURTLE.encode()},
    "JSON": {"x.json": JSON.encode()},
    "MeSH": {"desc.xml": MESH.encode()},
    "RRF": {name: text.encode() for name, text in RRF.items()},
    "RF2": {path.name: path.read_bytes() for path in sorted(SNAPSHOT.rglob("*.txt"))},
}


def damaged(content, chance):
    """Mostly one field is changed, since a file that still parses reaches further."""
    fields = list(FIELD.finditer(content))
    if fields and chance.random() < 0.85:
        field = chance.choice([field for field in fields if field[0].strip()] or fields)
        start, end, new = *field.span(), chance.choice([*ODD, *(chance.choice(fields)[0] for _ in ODD)])
    else:
        start = chance.randint(0, len(content))
        end, new = start + chance.choice([0, 1, 30, len(content)]), chance.choice(BREAKS)
    return content[:start] + new + content[end:]


def values(table, *columns):
    return {value for row in table.select(*columns).collect().rows() for value in row}


@pytest.mark.parametrize("format", RELEASES)
def test_damage_gives_a_sound_release_or_a_clear_error(format, tmp_path):
    chance, loaded = random.Random(0), 0
    (folder := tmp_path / "release").mkdir()
    for _ in range(ROUNDS):
        files = dict(RELEASES[format])
        for name in chance.choices(list(files), [len(content) for content in files.values()], k=2):
            files[name] = damaged(files[name], chance)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        options = ReadOptions(tmp_path / "scratch", suppressed=chance.random() < 0.5)
        try:
            release = read_release([folder], options)
        except InputError as error:
            assert "\n" not in str(error)
            continue
        loaded += 1
        ids = release.concepts.collect()["id"].to_list()
        assert ids == sorted(values(release.terms, "id")) and all(values(release.concepts, "id", "name"))
        assert values(release.relations, "start", "end") <= set(ids)
        assert values(release.codes, "id") | values(release.definitions, "id") <= set(ids)
        assert values(release.retired, "successor") <= {*ids, None}
        assert values(release.retired, "id").isdisjoint(ids)
    assert ROUNDS / 10 < loaded < ROUNDS
