"""The UMLS Metathesaurus in Rich Release Format. Its tables stay on disk, whatever their size."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from umlsim_common.files import InputFile
from umlsim_loader.readers.rrf.concepts import read_atoms, read_concepts
from umlsim_loader.readers.rrf.package import Package, table_of
from umlsim_loader.readers.rrf.relations import read_relations
from umlsim_loader.readers.tables import among, follow_successors, keep
from umlsim_loader.release import ReadOptions, Release

TITLE = "UMLS RRF"


def recognises(file: InputFile) -> bool:
    return table_of(file) is not None


def read(files: Sequence[InputFile], options: ReadOptions) -> Release:
    package = Package(files)
    facts = package.table("MRDOC")

    def documented(kind: str) -> dict[str, str]:
        return dict(facts.filter(type=kind).select("value", "explanation").rows())

    types = package.table("SRDEF").filter(kind="STY")
    atoms = read_atoms(package, options)
    left_out = atoms.selection.left_out
    relations = read_relations(package, atoms.selection, atoms.cuis, documented("rela_inverse"))
    tables = read_concepts(package, atoms, relations.ends)
    retired = _retired(package, atoms.cuis, tables.concepts.select("id").collect()["id"], left_out)
    return Release(
        format="umls",
        name="umls",
        version=documented("release_info").get("umls.release.name") or package.likely_version(),
        concepts=tables.concepts,
        terms=tables.terms,
        codes=tables.codes,
        definitions=tables.definitions,
        relations=relations.table,
        retired=retired.lazy(),
        source_concepts=atoms.source_concepts,
        inverse_relas=relations.inverse_relas,
        type_definitions=dict(types.select("name", "text").rows()),
        is_metathesaurus=True,
        read=package.read,
        left_out=+left_out,
    )


def _retired(package: Package, cuis: pl.Series, loaded: pl.Series, left_out: Counter[str]) -> pl.DataFrame:
    # A CUI that is merely absent from a subset, or whose successor is, must not be recorded as deleted.
    rows = keep(package.table("MRCUI"), pl.col("rel") != "SUBX", left_out, "CUIs outside this subset")
    links = rows.select("id", pl.col("successor").replace("", None), exact=pl.col("rel") == "SY")
    outside = links.filter(~among("successor", cuis), ~among("successor", links["id"]))["successor"]
    retired = follow_successors(links, pl.concat([cuis, outside]), left_out)
    usable = pl.col("successor").is_null() | among("successor", loaded)
    return keep(retired, usable, left_out, "retired CUIs whose successor is not loaded")
