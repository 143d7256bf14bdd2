"""SNOMED CT in RF2: an edition, or a base with extensions, from Snapshot or Full files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from umlsim_common.errors import InputError
from umlsim_common.files import InputFile
from umlsim_common.progress import progress
from umlsim_loader.readers.delimited import TableLayout, read_blocks
from umlsim_loader.readers.tables import Draft, among, check_sources, keep, snake_case
from umlsim_loader.release import ReadOptions, Release

TITLE = "SNOMED CT RF2"

ROOT = 138875005
IS_A = 116680003
INFERRED = 900000000000011006
FULL_NAME = 900000000000003001
PREFERRED = 900000000000548007
DIALECTS = {
    # The NHS's clinical and pharmacy refsets, the UK extensions' older ones, and International GB English.
    "en-GB": [
        999001261000000100,
        999000691000001104,
        999001251000000103,
        999000681000001101,
        900000000000508004,
    ],
    "en-AU": [32570271000036106],
    "en-NZ": [271000210107],
    "en-IE": [21000220103],
    "en-CA": [19491000087109],
    "en-US": [900000000000509007],
}
"""The language refsets of each dialect, in order of preference."""
GB_ENGLISH = DIALECTS["en-GB"][-1]
US_ENGLISH = DIALECTS["en-US"][0]
SAME_AS_OR_REPLACED_BY = 900000000000527005, 900000000000526001
CANDIDATES = (
    900000000000523009,  # possibly equivalent to
    900000000000528000,  # was a
    900000000000529008,  # similar to
    900000000000530003,  # alternative
    1186921001,  # possibly replaced by
    1186924009,  # partially equivalent to
)


def _layout(further: str, *, unread: str, texts: str = "") -> TableLayout:
    columns = f"id effectiveTime active moduleId {further}".split()
    wanted = [name for name in columns if name not in ("moduleId", *unread.split())]
    numbers = [name for name in wanted if name not in ("effectiveTime", *texts.split())]
    return TableLayout("\t", columns, wanted, numbers, header=True, ends_every_line=True)


_DESCRIPTION = _layout(
    "conceptId languageCode typeId term caseSignificanceId",
    unread="caseSignificanceId",
    texts="languageCode term",
)
_LAYOUTS = {
    "concept": _layout("definitionStatusId", unread="definitionStatusId"),
    "description": _DESCRIPTION,
    "textdefinition": _DESCRIPTION,
    "relationship": _layout(
        "sourceId destinationId relationshipGroup typeId characteristicTypeId modifierId",
        unread="relationshipGroup modifierId",
    ),
    "language": _layout("refsetId referencedComponentId acceptabilityId", unread="", texts="id"),
    "association": _layout("refsetId referencedComponentId targetComponentId", unread="", texts="id"),
}
_NAME = re.compile(
    r"x?(?:sct2_(?P<core>concept|description|textdefinition|relationship)_"
    r"|der2_crefset_[a-z0-9]*?(?P<refset>language|association))"
    r"[a-z0-9]*?(?P<form>snapshot|full|delta)(?:.*_(?P<date>\d{8}))?.*\.txt"
)


@dataclass(frozen=True)
class _Rf2File:
    file: InputFile
    table: str
    form: str
    date: str
    content: str
    """The file name without its form, so it is the same for a file's Snapshot, Full and Delta."""

    @property
    def series(self) -> tuple[str, str]:
        """The table and the namespace, such as `int`: the same for one file's releases of any date."""
        return self.table, self.content.partition(f"_{self.date}")[0].rpartition("_")[2]


def _rf2_file(file: InputFile) -> _Rf2File | None:
    name = file.name.lower()
    if not (match := _NAME.fullmatch(name)):
        return None
    content = name[: match.start("form")] + name[match.end("form") :]
    return _Rf2File(file, match["core"] or match["refset"], match["form"], match["date"] or "", content)


def recognises(file: InputFile) -> bool:
    return _rf2_file(file) is not None


def read(files: Sequence[InputFile], options: ReadOptions) -> Release:
    parts = _choose_parts(files)
    # SNOMED CT defines concepts by links and seldom by text, so a gloss takes the linked names.
    draft = Draft(
        "snomed", "snomed", parts[-1].date, source="SNOMEDCT_US", extra_gloss_items=("RO", "LINKNAME")
    )
    check_sources(TITLE, [draft.source, "SNOMEDCT"], options)
    left_out = draft.left_out

    def active(table: str) -> pl.DataFrame:
        return keep(_latest(parts, table, draft), pl.col("active") == 1, left_out, f"inactive {table} rows")

    concepts = _latest(parts, "concept", draft)
    if ROOT not in concepts["id"]:
        raise InputError(
            f"{parts[0].file} is of a package without SNOMED CT's root concept. "
            "If it is an extension, give the edition that it extends as well."
        )
    live = concepts.filter(active=1)["id"]
    retired = concepts.filter(pl.col("active") != 1)["id"]
    left_out["inactive concepts (kept as retired ids)"] = len(retired)
    of_live = among("conceptId", live)
    terms = keep(active("description"), of_live, left_out, "descriptions of inactive concepts")
    terms = keep(terms, pl.col("term") != "", left_out, "descriptions with no text")
    if terms.is_empty():
        raise InputError(
            f"The package of {parts[0].file} has no active description, so no concept has a name."
        )
    definitions = keep(active("textdefinition"), of_live, left_out, "definitions of inactive concepts")
    ids = live.cast(pl.String).to_frame()
    unnamed = ids.filter(~among("id", terms["conceptId"].cast(pl.String))).with_columns(term="id")
    names = _names(terms, active("language"), options.languages)
    inferred = pl.col("characteristicTypeId") == INFERRED
    links = keep(active("relationship"), inferred, left_out, "relationships that are not inferred")
    return draft.finish(
        names=pl.concat([names, unnamed]),
        terms=terms.select("conceptId", "term"),
        codes=ids.with_columns(code=f"{draft.source}:" + pl.col("id")),
        definitions=definitions.sort("id").select("conceptId", "term"),
        relations=_relations(links, terms),
        retired=_successors(retired, active("association"), draft),
    )


def _choose_parts(files: Sequence[InputFile]) -> list[_Rf2File]:
    """One form of each file, a Snapshot if there is one, with the oldest package first.

    A Delta of another date is kept too, if the file that it changes is there.
    """
    by_form = sorted(filter(None, map(_rf2_file, files)), key=lambda part: part.form)
    parts = sorted({part.content: part for part in by_form}.values(), key=lambda part: part.date)
    whole = {part.series for part in parts if part.form != "delta"}
    for part in parts:
        if part.series not in whole:
            raise InputError(
                f"{part.file} is an RF2 Delta, which holds only changes. Load the package's Snapshot or Full."
            )
    for table in "concept", "description", "relationship":
        if not any(part.table == table for part in parts):
            raise InputError(
                f"There is no sct2_{table.title()} file with {files[0]}. Load the whole package."
            )
    return parts


def _latest(parts: Sequence[_Rf2File], table: str, draft: Draft) -> pl.DataFrame:
    """The newest row of each id over all packages, active or not. On one date, the later package wins."""
    layout = _LAYOUTS[table]
    files = [part.file for part in parts if part.table == table]
    day = pl.col("effectiveTime").str.head(8).replace("", "99999999")  # an unpublished row has no date
    with progress(f"Reading {table} rows", sum(file.size for file in files)) as advance:
        blocks = [block for file in files for block in read_blocks(file, layout, advance)]
    rows = pl.concat([layout.empty(), *blocks]).sort(day, maintain_order=True)
    draft.read[f"{table} rows"] = rows.height
    newest = keep(rows, pl.col("id").is_last_distinct(), draft.left_out, "rows replaced by a later one")
    return newest.drop("effectiveTime")


def _names(terms: pl.DataFrame, members: pl.DataFrame, languages: Sequence[str]) -> pl.DataFrame:
    """Each concept's name: the preferred synonym in the first refset that has one, or else its FSN."""
    present = sorted(members["refsetId"].unique())
    refsets = [refset for language in languages for refset in _refsets(language, present)]
    refsets = refsets or _default_refsets(present)
    preferred = members.filter(acceptabilityId=PREFERRED)
    full = pl.col("typeId") == FULL_NAME
    favoured = [among("id", preferred.filter(refsetId=refset)["referencedComponentId"]) for refset in refsets]
    preferences = [*(one & ~full for one in favoured), full, *favoured]
    best = terms.sort("conceptId", *(~preference for preference in preferences), "id")
    return best.filter(pl.col("conceptId").is_first_distinct()).select(
        pl.col("conceptId").cast(pl.String).alias("id"), "term"
    )


def _default_refsets(present: Sequence[int]) -> list[int]:
    """A national edition's own English, then International English, then whatever else there is."""
    english = [refset for refsets in DIALECTS.values() for refset in refsets if refset in present]
    national = [refset for refset in english if refset not in (GB_ENGLISH, US_ENGLISH)]
    international = [GB_ENGLISH, US_ENGLISH] if national else [US_ENGLISH, GB_ENGLISH]
    return list(dict.fromkeys([*national, *international, *present]))


def _refsets(language: str, present: Sequence[int]) -> list[int]:
    named = {name.lower(): refsets for name, refsets in DIALECTS.items()}
    named |= {"en": [US_ENGLISH], "eng": [US_ENGLISH]}
    named |= {str(refset): [refset] for refset in present}
    wanted = named.get(language.strip().lower().replace("_", "-"), [])
    found = [refset for refset in wanted if refset in present]
    if not found:
        labels = {refset: name for name, refsets in DIALECTS.items() for refset in refsets}
        known = ", ".join(dict.fromkeys(labels.get(refset, str(refset)) for refset in present)) or "none"
        raise InputError(f"This release has no language refset {language!r}. Present: {known}.")
    return found


def _relations(links: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    kinds = links["typeId"].unique()
    full_names = terms.filter(among("conceptId", kinds), typeId=FULL_NAME)
    relas = {kind: str(kind) for kind in kinds}
    # English comes last, to win: a rela is the same in every language.
    for kind, name in full_names.sort(pl.col("languageCode") == "en", "id")["conceptId", "term"].rows():
        relas[kind] = snake_case(re.sub(r"\([^()]*\)$", "", name))
    return links.select(
        "sourceId",
        "destinationId",
        rel=pl.when(typeId=IS_A).then(pl.lit("CHD")).otherwise(pl.lit("RO")),
        rela=pl.col("typeId").replace_strict(relas | {IS_A: "isa"}, return_dtype=pl.String),
    )


def _successors(retired: pl.Series, associations: pl.DataFrame, draft: Draft) -> pl.DataFrame:
    refset = pl.col("refsetId")
    usable = refset.is_in([*SAME_AS_OR_REPLACED_BY, *CANDIDATES]) & among("referencedComponentId", retired)
    links = keep(associations, usable, draft.left_out, "associations that give no successor").select(
        id="referencedComponentId", successor="targetComponentId", exact=refset.is_in(SAME_AS_OR_REPLACED_BY)
    )
    return retired.to_frame().join(links, on="id", how="left")
