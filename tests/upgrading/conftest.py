import pytest

from releases import write_both


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return write_both(tmp_path_factory.mktemp("organs"))


@pytest.fixture
def new_file(files):
    return files[1]


@pytest.fixture
def organs(db, files):
    """The old release. Afterwards it is dropped, with `fresh` and the nodes labelled `Mine`."""
    yield db.load(files[0])
    for name in {"organs", "fresh"} & set(db.vocabularies()["name"]):
        db.drop_vocabulary(name, force=True)
    db.cypher("MATCH (n:Mine) DETACH DELETE n")


@pytest.fixture
def fresh(db, organs, new_file):
    """The new release, loaded beside the old. What an upgrade makes must equal what is made here."""
    return db.load(new_file, "fresh")
