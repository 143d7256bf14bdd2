"""The MeSH reader."""

import gzip

import pytest

from support import shared
from umlsim_common.errors import InputError
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions


def link(item, id):
    target = f"<DescriptorUI>{id}</DescriptorUI><DescriptorName><String>Other</String></DescriptorName>"
    return f"<{item}><DescriptorReferredTo>{target}</DescriptorReferredTo></{item}>"


def descriptor(id, name, numbers, more=""):
    tree = "".join(f"<TreeNumber>{number}</TreeNumber>" for number in numbers)
    return (
        f'<DescriptorRecord DescriptorClass = "1">{more}<DescriptorUI>{id}</DescriptorUI>'
        f"<DescriptorName><String>{name}</String></DescriptorName>"
        f"<TreeNumberList>{tree}</TreeNumberList></DescriptorRecord>\n"
    )


DETAILS = f"""<PharmacologicalActionList>{link("PharmacologicalAction", "D900002")}
</PharmacologicalActionList><SeeRelatedList>{link("SeeRelatedDescriptor", "D900003")}</SeeRelatedList>
<ConceptList><Concept PreferredConceptYN="Y"><ScopeNote>A glim &amp; more.
  </ScopeNote><TermList><Term><String>Glims</String></Term></TermList></Concept>
<Concept PreferredConceptYN="N"><ScopeNote>Narrower.</ScopeNote>
<TermList><Term><String>Glimlet</String></Term></TermList></Concept></ConceptList>"""
DESCRIPTORS = (
    "<DescriptorRecordSet>\n"
    + descriptor("D900000001", '5\'-glim "A"', ["A01", "C01.1"], DETAILS)
    + descriptor("D900002", "Snorp", ["A01.1", "C01"])
    + descriptor("D900003", "Female", [])
    + descriptor("D900004", "Orphan", ["B01.1"])
    + "</DescriptorRecordSet>"
)
SUPPLEMENT = f"""<SupplementalRecordSet><SupplementalRecord>
<SupplementalRecordUI>C900001</SupplementalRecordUI><Note>A salt.</Note>
<SupplementalRecordName><String>snorpate</String></SupplementalRecordName>
<HeadingMappedToList>{link("HeadingMappedTo", "*D900002")}</HeadingMappedToList>
</SupplementalRecord></SupplementalRecordSet>"""


def read(folder, **texts):
    for name, text in texts.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    return read_release([folder / f"{name}.gz" for name in texts], ReadOptions(folder))


def rows(table, *columns):
    return table.select(*columns or ["*"]).collect().rows()


def test_descriptors_with_a_cycle_a_long_id_and_no_tree_number(tmp_path):
    release = read(tmp_path, desc2026=DESCRIPTORS)
    assert (release.name, release.version) == ("mesh", "2026")
    assert dict(rows(release.concepts, "id", "name")) == {
        "CAT-A": "Anatomy (category)",
        "CAT-C": "Diseases (category)",
        "D900000001": '5\'-glim "A"',
        "D900002": "Snorp",
        "D900003": "Female",
        "D900004": "Orphan",
    }
    assert rows(release.relations, "start", "end", "rel", "rela") == [
        ("D900000001", "CAT-A", "CHD", ""),
        ("D900000001", "D900002", "CHD", ""),
        ("D900000001", "D900002", "RO", "has_pharmacological_action"),
        ("D900000001", "D900003", "RO", "see_also"),
        ("D900002", "CAT-C", "CHD", ""),
        ("D900002", "D900000001", "CHD", ""),
    ]
    assert rows(release.terms.filter(id="D900000001"), "text")[1:] == [("Glims",), ("Glimlet",)]
    assert rows(release.definitions) == [("D900000001", "A glim & more.", "MSH")]
    assert rows(release.codes)[0] == ("D900000001", "MSH:D900000001", True)
    assert release.left_out == {"tree numbers whose parent is not in the file": 1}


def test_supplementary_records_may_come_first(tmp_path):
    release = read(tmp_path, supp=SUPPLEMENT, desc=DESCRIPTORS)
    assert rows(release.relations)[0] == ("C900001", "D900002", "RN", "mapped_to", "MSH", False)
    assert rows(release.definitions)[0] == ("C900001", "A salt.", "MSH")
    assert release.read == {"descriptors": 4, "supplementary records": 1}


def test_what_cannot_be_loaded(tmp_path):
    with pytest.raises(InputError, match="only supplementary records"):
        read(tmp_path, supp=SUPPLEMENT)
    with pytest.raises(InputError, match="two releases of MeSH"):
        read(tmp_path, desc2025=DESCRIPTORS, desc2026=DESCRIPTORS)
    with pytest.raises(InputError, match=r"desc\.gz, line 10: the XML is cut short"):
        read(tmp_path, desc=DESCRIPTORS[:-40])


def test_records_as_nlm_writes_them(tmp_path):
    paths = [shared(f"reference/samples/mesh/{kind}-samples.xml") for kind in ("desc", "supp")]
    release = read_release(paths, ReadOptions(tmp_path))
    assert release.read == {"descriptors": 43, "supplementary records": 19}
    assert rows(release.concepts.filter(id="C025735"), "name") == [("Aeron",)]
