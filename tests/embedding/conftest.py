import pytest

CONCEPTS = {
    "ORG:1": ("Disease", None, "", []),
    "ORG:2": ("Heart disease", "ORG:1", "A disease of the heart muscle or its valves.", []),
    "ORG:3": ("Myocardial infarction", "ORG:2", "Death of heart muscle, with chest pain.", ["heart attack"]),
    "ORG:4": ("Angina pectoris", "ORG:2", "Chest pain from a starved heart muscle.", []),
    "ORG:5": ("Chest pain", "ORG:2", "Pain behind the breastbone.", []),
    "ORG:6": ("Kidney disease", "ORG:1", "A disease of the kidney, which makes urine.", []),
    "ORG:7": ("Kidney stone", "ORG:6", "A stone in the kidney, with bloody urine.", ["nephrolithiasis"]),
    "ORG:8": ("Bloody urine", "ORG:6", "Blood in the urine.", ["hematuria"]),
    "ORG:9": ("Skin disease", "ORG:1", "A disease of the skin.", []),
    "ORG:10": ("Eczema", "ORG:9", "An itching rash of the skin.", []),
    "ORG:11": ("Rash", "ORG:9", "Red spots on the skin.", []),
}
RETIRED = "[Term]\nid: ORG:99\nname: obsolete heart thing\nis_obsolete: true\n"


@pytest.fixture(scope="session")
def organs_file(tmp_path_factory):
    stanzas = [
        "\n".join(
            ["[Term]", f"id: {id}", f"name: {name}"]
            + ([f"is_a: {parent}"] if parent else [])
            + ([f'def: "{definition}" []'] if definition else [])
            + [f'synonym: "{synonym}" EXACT []' for synonym in synonyms]
        )
        for id, (name, parent, definition, synonyms) in CONCEPTS.items()
    ]
    path = tmp_path_factory.mktemp("organs") / "organs.obo"
    path.write_text("\n\n".join(["format-version: 1.2", *stanzas, RETIRED]), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def organs(db, organs_file):
    yield db.load(organs_file, "organs")
    db.drop_vocabulary("organs", force=True)


@pytest.fixture
def fresh(db, organs_file):
    """The same vocabulary, on which nothing has been learnt."""
    yield db.load(organs_file, "organs_fresh")
    db.drop_vocabulary("organs_fresh", force=True)
