import pytest

from support import GOLDEN

SIDE = GOLDEN / "side"


@pytest.fixture(scope="module")
def mini(db, golden):
    """The invented UMLS's MSH, with the Perl's matrix and no corpus."""
    taxonomy = db.add_taxonomy("glossed", "mini", config=GOLDEN / "config" / "msh.config")
    taxonomy.add_matrix("perl", SIDE / "vector.matrix", SIDE / "vector.index")
    yield taxonomy
    db.drop_taxonomy("glossed", force=True)
