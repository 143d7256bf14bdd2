"""A small invented MeSH, whose descriptor graph reaches further than its tree numbers."""

import pytest

DESCRIPTORS = {
    "D900001": ("Growths", ["C01"]),
    "D900002": ("Nerve Ills", ["C02"]),
    "D900003": ("Nerve Growths", ["C01.100", "C02.100"]),
    "D900004": ("Soft Growth", ["C01.100.100", "C02.100.100"]),
    "D900005": ("Nerve Ache", ["C02.100.200"]),
    "D900006": ("Hard Growth", ["C01.1000"]),
    "D900007": ("Remedies", ["D01"]),
    "D900008": ("Soothers", ["D01.100"]),
    "D900009": ("Salts", ["D02"]),
    "D900010": ("Glimate", ["D02.100"]),
    "D900011": ("Acids", ["D03"]),
    "D900012": ("Snorpic Acid", ["D03.100"]),
    "D900013": ("Female", []),
    "D900014": ("C02", ["D03.200"]),
}
ACTIONS = {"D900010": "D900008", "D900012": "D900008"}
SUPPLEMENTS = {"C900001": ("soft growth type 1", "D900004"), "C900002": ("nerve ache type 1", "D900005")}


def link(tag, id):
    target = f"<DescriptorReferredTo><DescriptorUI>{id}</DescriptorUI></DescriptorReferredTo>"
    return f"<{tag}List><{tag}>{target}</{tag}></{tag}List>"


def descriptor(id, name, tree_numbers):
    numbers = "".join(f"<TreeNumber>{number}</TreeNumber>" for number in tree_numbers)
    action = link("PharmacologicalAction", ACTIONS[id]) if id in ACTIONS else ""
    return (
        f"<DescriptorRecord><DescriptorUI>{id}</DescriptorUI>"
        f"<DescriptorName><String>{name}</String></DescriptorName>"
        f"{action}<TreeNumberList>{numbers}</TreeNumberList></DescriptorRecord>"
    )


def supplement(id, name, heading):
    return (
        f"<SupplementalRecord><SupplementalRecordUI>{id}</SupplementalRecordUI>"
        f"<SupplementalRecordName><String>{name}</String></SupplementalRecordName>"
        f"{link('HeadingMappedTo', heading)}</SupplementalRecord>"
    )


@pytest.fixture(scope="package")
def trees(db, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trees")
    descriptors = "".join(descriptor(id, *record) for id, record in DESCRIPTORS.items())
    supplements = "".join(supplement(id, *record) for id, record in SUPPLEMENTS.items())
    (folder / "desc2024.xml").write_text(f"<DescriptorRecordSet>{descriptors}</DescriptorRecordSet>")
    (folder / "supp2024.xml").write_text(f"<SupplementalRecordSet>{supplements}</SupplementalRecordSet>")
    yield db.load([folder / "desc2024.xml", folder / "supp2024.xml"], "trees")
    db.drop_vocabulary("trees", force=True)


@pytest.fixture
def old_trees(db, trees):
    """The same MeSH, as umlsim 0.1 stored it."""
    entry = "MATCH (v:Vocabulary {name: 'trees'})"
    concepts = "MATCH (c:Concept {vocabulary: 'trees'})"
    db.cypher(f"{entry} REMOVE v.hasTreeNumbers")
    db.cypher(f"{concepts} SET c.setAside = c.treeNumbers REMOVE c.treeNumbers")
    yield type(trees)(db.graph, "trees")
    db.cypher(f"{concepts} SET c.treeNumbers = c.setAside REMOVE c.setAside")
    db.cypher(f"{entry} SET v.hasTreeNumbers = true")
