"""One real, managed Neo4j in a home of its own serves the whole session."""

import os

import pytest
from hypothesis import settings

import umlsim
from support import GOLDEN, ROOT, hpo, shared, write_obo
from umlsim.store import inventory
from umlsim_cypher import catalog
from umlsim_cypher.entry import KINDS
from umlsim_cypher.managed import ManagedServer, java

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="only the tests that need no server and little time"
    )


@pytest.hookimpl(tryfirst=True)  # before pytest-xdist reads the groups
def pytest_collection_modifyitems(config, items):
    def group_of(item):
        if config.getoption("quick"):
            return item.path.stem
        # The safety tests have their own servers, and take as long as all the others.
        return "safety" if item.path.parent.name == "safety" else "others"

    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))

    def is_quick(item):
        needs_server = "db" in item.fixturenames or item.path.parent.name == "safety"
        return not (needs_server or item.get_closest_marker("slow"))

    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if not is_quick(item)])
        items[:] = filter(is_quick, items)


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory, pytestconfig):
    """Tests never touch the user's own home or server."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UMLSIM_HOME", str(folder))
        for name in [name for name in os.environ if name == "UMLSIM_URI" or name.startswith("NEO4J_")]:
            patch.delenv(name)
        if pytestconfig.getoption("quick"):
            patch.setattr(java, "spawn", lambda *_, **__: pytest.fail("It starts Neo4j, so mark it `slow`."))
        yield folder
        ManagedServer(folder).stop()


@pytest.fixture(scope="session")
def db(home):
    with umlsim.connect() as database:
        yield database


@pytest.fixture(scope="session")
def golden(db):
    """The invented UMLS, as `mini`: a taxonomy per config, each with the IC `corpus` and `smooth`."""
    db.load(GOLDEN / "umls", "mini")
    taxonomies = {}
    for name in "msh", "both", "mshrb", "isa":
        taxonomies[name] = taxonomy = db.add_taxonomy(
            name, "mini", config=GOLDEN / "config" / f"{name}.config"
        )
        taxonomy.add_ic("corpus", GOLDEN / "side" / f"{name}.icfrequency")
        taxonomy.add_ic("smooth", GOLDEN / "side" / f"{name}.icfrequency", smooth=True)
    return taxonomies


@pytest.fixture(scope="session")
def hp(db):
    return db.load(hpo("hp.obo"))


@pytest.fixture(scope="session")
def mesh(db):
    return db.load(shared("data/mesh/desc2024.xml.gz"))


@pytest.fixture
def example_folder(db, hp, tmp_path, monkeypatch):
    """The working folder of a documented example. What the example stores is dropped after it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "phenotype.hpoa").symlink_to(hpo("phenotype.hpoa"))
    for file in (ROOT / "docs" / "tutorials" / "data").iterdir():
        (tmp_path / file.name).symlink_to(file)
    write_obo(tmp_path / "small.obo", {"S:1": [], "S:2": ["S:1"], "S:3": ["S:1"]})
    before = {entry.full_name for entry in catalog.entries(db.graph, *KINDS.values())}
    db.use_taxonomy("hp")
    yield tmp_path
    while added := [e for e in catalog.entries(db.graph, *KINDS.values()) if e.full_name not in before]:
        oldest = min(added, key=lambda entry: entry.created)  # what was made from it goes with it
        inventory.drop(db.graph, oldest.kind, oldest.name, oldest.taxonomy, force=True)
