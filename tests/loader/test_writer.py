from dataclasses import replace

import polars as pl
import pytest

from umlsim.store import loading
from umlsim_common.errors import InputError

OBO = """ontology: strays
[Term]
id: S:1
name: one
def: "The first." []

[Term]
id: S:3
name: three
is_a: S:1
"""


@pytest.mark.parametrize("stray", ["S:2", "S:4"])
def test_a_readers_stray_row_goes_to_no_other_concept(db, tmp_path, monkeypatch, stray):
    def read_badly(*arguments, read=loading.read_release):
        release = read(*arguments)
        return replace(release, relations=pl.concat([release.relations, strayed(release.relations)]))

    def strayed(relations):
        return relations.with_columns(end=pl.lit(stray), rel=pl.lit("RO"))

    monkeypatch.setattr(loading, "read_release", read_badly)
    (tmp_path / "strays.obo").write_text(OBO)
    with pytest.raises(InputError, match=f"'{stray}', which is not a concept"):
        db.load(tmp_path / "strays.obo")
    assert "strays" not in set(db.vocabularies()["name"])
