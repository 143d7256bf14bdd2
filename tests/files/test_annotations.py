"""The field's annotation formats, each with two invented genes or diseases."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from named_sets import read_sets
from support import hpo
from umlsim import InputError
from umlsim.io.counts import read_counts
from umlsim.io.sets import frame_annotations, read_annotations

GENES = ["NCBIGene:7", "NCBIGene:9002"]
DISEASES = ["OMIM:7", "OMIM:9002"]
PROTEINS = ["DB:7", "DB:9002"]
LAYOUTS = {
    "hpoa": (
        DISEASES,
        "database_id;disease_name;qualifier;hpo_id;reference;evidence;onset;frequency;sex;modifier;aspect;biocuration",
        "OMIM:{id};{name};{no};HP:{term};PMID:1;PCS;;1/2;;;P;HPO:x[2021-06-21]",
    ),
    "hpoa of 2018": (
        DISEASES,
        "#DB;DB_Object_ID;DB_Name;Qualifier;HPO_ID;DB_Reference;Evidence;Onset;Frequency;Sex;Modifier;Aspect",
        "OMIM;{id};{name};{no};HP:{term};PMID:1;IEA;;;;;P",
    ),
    "phenotype_annotation.tab": (
        DISEASES,
        "",
        "OMIM;{id};{name};{no};HP:{term};OMIM:{id};IEA;;;;O;;2009.02.17;HPO",
    ),
    "genes": (
        GENES,
        "ncbi_gene_id;gene_symbol;hpo_id;hpo_name;frequency;disease_id",
        "{id};{name};HP:{term};A sign;-;OMIM:1",
    ),
    "genes of 2020": (
        GENES,
        "#Format: entrez-gene-id<tab>entrez-gene-symbol<tab>HPO-Term-ID<tab>HPO-Term-Name<tab>Frequency-Raw",
        "{id};{name};HP:{term};A sign;;HP:0040283;-;mim2gene;OMIM:1",
    ),
    "genes of 2018": (
        GENES,
        "#Format: entrez-gene-id<tab>entrez-gene-symbol<tab>HPO-Term-Name<tab>HPO-Term-ID",
        "{id};{name};A sign;HP:{term}",
    ),
    "phenotype_to_genes": (
        GENES,
        "#Format: HPO-ID<tab>HPO-Name<tab>Gene-ID<tab>Gene-Name",
        "HP:{term};A sign;{id};{name}",
    ),
    "diseases_to_genes": (
        DISEASES,
        "#Format: diseaseId<tab>gene-symbol<tab>gene-id(entrez)<tab>HPO-ID<tab>HPO-term-name",
        "OMIM:{id};{name};55;HP:{term};A sign",
    ),
    "GAF": (
        PROTEINS,
        "!gaf-version: 2.2",
        "DB;{id};{name};{no}|enables;GO:{term};REF:1;IEA;;;A protein;a|b;protein;taxon:9606;20190112;DB;;",
    ),
    "GPAD 1": (
        PROTEINS,
        "!gpa-version: 1.1",
        "DB;{id};{no}|part_of;GO:{term};REF:1;ECO:0000314;;;20150305;DB;;",
    ),
    "GPAD 2": (
        PROTEINS,
        "!gpad-version: 2.0",
        "DB:{id};{no};RO:0002327;GO:{term};REF:1;ECO:0000314;;;2015-03-05;DB;;",
    ),
    "gene2go": (
        GENES,
        "#tax_id;GeneID;GO_ID;Evidence;Qualifier;GO_term;PubMed;Category",
        "9606;{id};GO:{term};IEA;{no} enables;binding;123|456;Function",
    ),
}


def known(cell):
    return re.fullmatch(r"(HP|GO):\d{7}", cell) is not None


def text_of(layout, with_header=True):
    _, header, row = LAYOUTS[layout]
    rows = [(7, "GA", "", 1), (7, "GA", "", 2), (9002, "GB", "", 1)]
    rows += [(9002, "GB", "NOT", 2)] * ("{no}" in row)
    lines = [row.format(id=id, name=name, no=no, term=f"{term:07}") for id, name, no, term in rows]
    return "\n".join([header] * with_header + lines).replace(";", "\t")


@pytest.mark.parametrize("with_header", [True, False])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_format_is_known_by_its_content(tmp_path, layout, with_header):
    (path := tmp_path / "file").write_text(text_of(layout, with_header))
    first, second = LAYOUTS[layout][0]
    sets = {key: [int(term[3:]) for term in terms] for key, terms in read_sets(path, known).items()}
    assert sets == {first: [1, 2], second: [1]}
    counts = read_counts(path, known)
    assert (counts.kind, counts.items.to_pylist()) == ("annotations", [first, first, second])


@pytest.mark.parametrize(
    ("layout", "wanted"),
    [
        ("hpoa", ("HPO diseases", "GA", 0.5, "P", "PCS")),
        ("phenotype_annotation.tab", ("HPO diseases", "GA", np.nan, "P", "IEA")),
        ("genes of 2020", ("HPO genes", "GA", 0.17, "", "")),
        ("GPAD 2", ("GPAD", "", np.nan, "", "ECO:0000314")),
        ("gene2go", ("gene2go", "", np.nan, "F", "IEA")),
    ],
)
def test_the_fields_are_kept(tmp_path, layout, wanted):
    (path := tmp_path / "file").write_text(text_of(layout))
    found = read_annotations(path, known)
    fields = found.name, found.frequency, found.aspect, found.evidence
    np.testing.assert_equal((found.format, *(field.iloc[0] for field in fields)), wanted)
    assert found.excluded.tolist() == [False, False, False, True][: len(found.member)]


def test_a_users_table_of_the_same_shape_is_not_a_gene_file(tmp_path):
    rows = "1,A77,HP:0000001,fits\n2,A77,HP:0000002,falls\n"
    (path := tmp_path / "file").write_text("row,patient,hpo_id,label\n" + rows)
    assert read_sets(path, known) == {"A77": ["HP:0000001", "HP:0000002"]}
    path.write_text(rows)
    with pytest.raises(InputError, match="--columns set=COLUMN"):
        read_sets(path, known)


def test_the_real_genes_are_the_same_without_their_header(tmp_path):
    lines = hpo("genes_to_phenotype.txt").read_text(encoding="utf-8").splitlines(keepends=True)[:20_000]
    (tmp_path / "with").write_text("".join(lines), encoding="utf-8")
    (tmp_path / "without").write_text("".join(lines[1:]), encoding="utf-8")
    assert read_sets(tmp_path / "without", known) == read_sets(tmp_path / "with", known)


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(
    st.sampled_from(list(LAYOUTS)),
    st.integers(0, 400),
    st.integers(0, 40),
    st.text("\t\n!#:1a/%", max_size=3),
)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, layout, at, cut, put):
    text = text_of(layout)
    (path := tmp_path_factory.getbasetemp() / "damaged").write_text(text[:at] + put + text[at + cut :])
    with suppress(InputError):
        found = read_annotations(path, known)
        assert (found.set_id != "").all()
        assert found.frequency.dropna().between(0, 1).all()


def test_a_frame_with_a_spare_column_keeps_its_small_frequencies():
    members = {"set": ["a", "a"], "concept": ["HP:0000545", "HP:0001250"], "label": ["Myopia", "Seizure"]}
    found = frame_annotations(pd.DataFrame(members | {"frequency": [1e-5, 0.5]}), None)
    assert found.frequency.tolist() == [1e-5, 0.5]
