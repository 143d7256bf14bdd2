"""From annotations to a collection: choosing the rows that count, and merging those that repeat."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from umlsim.arrays.compiled import Array, Scores
from umlsim.arrays.strings import as_texts
from umlsim.io.annotations import GO_FORMATS, HPO_FORMATS, Annotations
from umlsim.io.arguments import as_words
from umlsim.io.columns import listed
from umlsim.io.evidence import has_evidence
from umlsim.resources.aspects import GO_ASPECTS
from umlsim.resources.sets import branches
from umlsim.resources.sets.collection import SOLE_QUERY, Collection
from umlsim.snapshot.numbering import ConceptArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.lexicon import open_lexicon
from umlsim_common.errors import InputError
from umlsim_common.progress import counted

TO_A_ROOT = "to a root of GO"
OF_OTHER_ASPECTS = "of other aspects"

Words = str | Iterable[str]


@dataclass(frozen=True)
class AnnotationFilter:
    """Which annotations to use."""

    aspect: str = ""
    evidence: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    """Of the sets' ids, such as OMIM."""

    @classmethod
    def of(cls, aspect: str | None, evidence: Words | None, prefix: Words | None) -> "AnnotationFilter":
        return cls(
            aspect=branches.standard_aspect(aspect) if aspect else "",
            evidence=tuple(as_words(evidence or None)),
            prefixes=tuple(word.rstrip(":").upper() for word in as_words(prefix or None)),
        )


def build_collection(
    snapshot: Snapshot, rows: Annotations, source: str | None, selection: AnnotationFilter
) -> Collection:
    senses = open_lexicon(snapshot.vocabulary).senses(rows.member, source)
    is_wanted = _has_prefix(rows, selection.prefixes)
    is_given = is_wanted & (rows.member != "").to_numpy()
    kept, notes = _leave_out(is_given, _unwanted(snapshot, rows, senses.sole(), selection))
    is_absent = ~rows.present()[0].to_numpy()

    # A patient with no sign stays, with no score, rather than vanish from the results.
    # A gene with no annotation of the chosen aspect is no part of the collection.
    is_annotation_file = rows.format in HPO_FORMATS + GO_FORMATS
    naming = np.flatnonzero(kept & ~is_absent if is_annotation_file else is_wanted)
    firsts = naming[~rows.set_id.iloc[naming].duplicated().to_numpy()]
    if is_annotation_file and not len(firsts):
        raise InputError(f"No annotation is left to use: {'; '.join(notes) or 'all are negated'}.")
    ids = rows.set_id.iloc[firsts]
    names = rows.name.iloc[firsts]
    set_of = pd.Index(ids).get_indexer(pd.Index(rows.set_id))
    used = np.flatnonzero(kept & (set_of >= 0))

    # Texts that name one concept are one member. Each unknown text is a member of its own.
    text_numbers = pd.factorize(rows.member)[0] + len(snapshot.vocabulary)
    member_numbers = np.where(senses.codes >= 0, senses.codes, text_numbers)
    keys = set_of[used].astype(np.int64) << 32 | member_numbers[used]
    _, first_rows, member_of = np.unique(keys, return_index=True, return_inverse=True)
    frequency, cases = _merged_frequencies(rows, used, member_of, is_absent[used])
    is_excluded = np.bincount(member_of, ~is_absent[used]) == 0
    is_contradicted = ~is_excluded & (np.bincount(member_of, rows.excluded.to_numpy()[used]) > 0)
    if not is_annotation_file and is_contradicted.any():
        notes += (
            f"members that are given as both present and absent count as present: {is_contradicted.sum():,}",
        )
    return Collection(
        ids=as_texts(ids),
        names=as_texts(np.where(names.isin(["", "-"]), ids, names)),
        set_of=set_of[used[first_rows]].astype(np.int64),
        senses=senses.take(used[first_rows]),
        frequency=frequency,
        cases=cases,
        excluded=is_excluded,
        format=rows.format,
        aspect=selection.aspect,
        notes=notes,
    )


def single_set(snapshot: Snapshot, concepts: list[object], source: str | None, aspect: str) -> Collection:
    """A plain list as a collection of one. `build_collection` would take longer than ranking for it."""
    senses = open_lexicon(snapshot.vocabulary).senses(concepts, source)
    texts = senses.texts.to_pylist()
    unwanted = {TO_A_ROOT: branches.is_aspect_root(snapshot, senses.sole())}
    if aspect in GO_ASPECTS:
        unwanted[OF_OTHER_ASPECTS] = ~np.isin(branches.aspects_of(snapshot, senses.sole()), [aspect, ""])
    kept, notes = _leave_out(np.array([text != "" for text in texts], np.bool_), unwanted)
    firsts: dict[object, int] = {}
    for row in np.flatnonzero(kept).tolist():
        firsts.setdefault(senses.codes[row] if senses.codes[row] >= 0 else texts[row], row)
    size = len(firsts)
    return Collection(
        ids=as_texts([SOLE_QUERY]),
        names=as_texts([SOLE_QUERY]),
        set_of=np.zeros(size, np.int64),
        senses=senses.take(np.fromiter(firsts.values(), np.int64, size)),
        frequency=np.full(size, np.nan),
        cases=np.full(size, np.nan),
        excluded=np.zeros(size, np.bool_),
        notes=notes,
        is_plain_list=True,
    )


def _leave_out(kept: Array, unwanted: dict[str, Array]) -> tuple[Array, tuple[str, ...]]:
    """The rows that are still kept, and a note for each reason that took some."""
    notes = []
    for reason, rows in unwanted.items():
        if count := int(np.count_nonzero(kept & rows)):
            notes.append(f"left out {counted(count, 'annotation')} {reason}")
        kept = kept & ~rows
    return kept, tuple(notes)


def _has_prefix(rows: Annotations, prefixes: tuple[str, ...]) -> Array:
    if not prefixes:
        return np.ones(len(rows.set_id), np.bool_)
    found = rows.set_id.str.replace(":.*", "", regex=True).str.upper()
    for prefix in prefixes:
        if not (found == prefix).any():
            raise InputError(
                f"No set's id starts with {prefix}:. They start with {listed(found.unique()[:5])}."
            )
    return found.isin(prefixes).to_numpy()


def _unwanted(
    snapshot: Snapshot, rows: Annotations, concepts: ConceptArray, selection: AnnotationFilter
) -> dict[str, Array]:
    """For each reason to leave rows out, which rows it holds for."""
    unwanted = {}
    if rows.format in HPO_FORMATS:
        # HPO's gene files state no aspect, so there the hierarchy decides.
        is_other = branches.is_not_a_phenotype(snapshot, concepts)
        unwanted["that are not phenotypes"] = np.where(rows.aspect == "", is_other, rows.aspect != "P")
    if rows.format in GO_FORMATS or selection.aspect:
        unwanted[OF_OTHER_ASPECTS] = _of_other_aspects(snapshot, rows, concepts, selection.aspect)
    if selection.evidence:
        unwanted["with other evidence"] = ~has_evidence(rows.evidence, selection.evidence).to_numpy()
    unwanted[TO_A_ROOT] = branches.is_aspect_root(snapshot, concepts)
    return unwanted


def _of_other_aspects(snapshot: Snapshot, rows: Annotations, concepts: ConceptArray, wanted: str) -> Array:
    aspects = branches.aspects_of(snapshot, concepts)
    if rows.format in GO_FORMATS:  # only the file knows the aspect of a term that this release lacks
        stated = rows.aspect.map(branches.ASPECT_OF_LETTER).fillna("").to_numpy("U2")
        aspects = np.where(aspects == "", stated, aspects)
    found = [aspect for aspect in GO_ASPECTS if (aspects == aspect).any()]
    if wanted and not found and (concepts >= 0).any():
        raise InputError("An aspect is a part of GO, and these sets have no GO terms.")
    if not wanted and len(found) > 1:
        raise InputError(
            f"These annotations are of several aspects of GO: {', '.join(sorted(found))}. "
            'Choose one with --aspect BP (aspect="BP"), or pool them with `all`.'
        )
    if wanted in ("", branches.ALL_ASPECTS):
        return np.zeros(len(aspects), np.bool_)
    return np.asarray((aspects != wanted) & (aspects != ""))


def _merged_frequencies(
    rows: Annotations, used: Array, member_of: Array, is_absent: Array
) -> tuple[Scores, Scores]:
    """Each member's frequency and cases. Counts such as 3/12 are pooled, or else the rest are averaged."""
    frequency = rows.frequency.to_numpy(np.float64)[used]
    cases = rows.cases.to_numpy(np.float64)[used]
    is_counted = ~np.isnan(frequency) & ~np.isnan(cases)
    is_stated = ~np.isnan(frequency) & ~is_absent
    examined = np.bincount(member_of, np.where(is_counted, cases, 0))
    affected = np.bincount(member_of, np.where(is_counted, frequency * cases, 0))
    with np.errstate(invalid="ignore"):
        mean = np.bincount(member_of, np.where(is_stated, frequency, 0)) / np.bincount(member_of, is_stated)
        # 0/5 in one paper does not undo another that reports the sign without a count.
        is_pooled = (affected > 0) | ((examined > 0) & (np.bincount(member_of, ~is_absent) == 0))
        return np.where(is_pooled, affected / examined, mean), np.where(is_pooled, examined, np.nan)
